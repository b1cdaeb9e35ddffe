package main

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
)

func TestThePageInABrowser(t *testing.T) {
	b := startBrowser(t)
	server := httptest.NewServer(newHandler(newTestSession(t)))
	defer server.Close()
	defer server.CloseClientConnections()
	b.open(server.URL)

	t.Log("A recipe fills the form, and an invalid value is named beside its field.")
	b.waitForText("[name=epochs]", "^1500$")
	b.click("[name=recipe] option:nth-child(3)")
	b.waitForText("[name=epochs]", "^500$")
	b.replaceText("[name=rate]", "<b>fast")
	b.click("#start")
	b.waitForText("#form-message", `rate must be a number, not "<b>fast"`)
	b.waitForText("[aria-invalid=true]", "^<b>fast$")

	t.Log("A run trains, and a reload shows it.")
	b.replaceText("[name=rate]", "0.3")
	b.replaceText("[name=limit]", "1000")
	b.click("#start")
	b.waitForText("#status", "^Run 1 finished: epoch 500 of 500")
	b.open(server.URL)
	b.waitForText("#command", "^digitnet -recipe relu -limit 1000$")
	b.waitForText("[name=limit]", "^1000$")
	b.waitForText("#charts", "1: relu")

	for _, pointerType := range []string{"mouse", "pen", "touch"} {
		t.Logf("A stroke by %s is read, and an empty pad has no answer.", pointerType)
		b.drawStroke(pointerType)
		b.waitForText("#answer", `^1 \(`)
		b.waitForText("#layers", "layer 2: 10 units")
		b.click("#clear")
		b.waitForText("#answer", "^$")
	}

	t.Log("A chosen file is read, or named with the cause.")
	files := []struct{ name, contents, selector, expected string }{
		{"notes.png", "text", "#picture-message", "^notes.png: not a PNG"},
		{"one.png", encodeBar(t, 150), "#answer", `^1 \(`},
	}
	for _, file := range files {
		path := filepath.Join(t.TempDir(), file.name)
		err := os.WriteFile(path, []byte(file.contents), 0o666)
		if err != nil {
			t.Fatal(err)
		}
		b.sendKeys("#file", path)
		b.waitForText(file.selector, file.expected)
	}

	t.Log("The page notices that the program has ended.")
	server.Listener.Close()
	server.CloseClientConnections()
	b.waitForText("#offline", "has ended")
}
