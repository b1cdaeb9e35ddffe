package main

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// A browser is a headless Chromium, driven over the W3C WebDriver protocol.
type browser struct {
	t   *testing.T
	url string // of the WebDriver session
}

// startBrowser skips the test if there is no browser, except in CI.
func startBrowser(t *testing.T) *browser {
	binary, browserErr := exec.LookPath("chromium")
	_, driverErr := exec.LookPath("chromedriver")
	if testing.Short() || (browserErr != nil || driverErr != nil) && os.Getenv("CI") == "" {
		t.Skip("it needs chromium and chromedriver, and no -short")
	}
	driver := exec.Command("chromedriver", "--port=0")
	output, err := driver.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	err = driver.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		driver.Process.Kill()
		driver.Wait()
	})
	b := &browser{t: t, url: "http://127.0.0.1:" + readPort(t, output) + "/session"}

	flags := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1280,900`)
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium refuses to start as root otherwise
	}
	capabilities := fmt.Sprintf(`{"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"binary": %q, "args": ["%s"]}}}}`,
		binary, strings.Join(flags, `", "`))
	var session struct {
		ID string `json:"sessionId"`
	}
	err = json.Unmarshal(b.send("POST", "", capabilities), &session)
	if err != nil {
		t.Fatal(err)
	}
	b.url += "/" + session.ID
	t.Cleanup(func() { b.send("DELETE", "", "") })
	return b
}

func readPort(t *testing.T, output io.Reader) string {
	pattern := regexp.MustCompile(`successfully on port (\d+)`)
	scanner := bufio.NewScanner(output)
	for scanner.Scan() {
		match := pattern.FindStringSubmatch(scanner.Text())
		if match != nil {
			return match[1]
		}
	}
	t.Fatal("chromedriver printed no port")
	return ""
}

// send runs one WebDriver command, and returns its value.
func (b *browser) send(method, path, body string) jsontext.Value {
	b.t.Helper()
	request, err := http.NewRequest(method, b.url+path, strings.NewReader(body))
	if err != nil {
		b.t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.t.Fatal(err)
	}
	defer response.Body.Close()
	var result struct {
		Value jsontext.Value `json:"value"`
	}
	err = json.UnmarshalRead(response.Body, &result)
	if err != nil || response.StatusCode != http.StatusOK {
		b.t.Fatalf("%s %s %s: status %d, %v, %.300s", method, path, body, response.StatusCode, err, result.Value)
	}
	return result.Value
}

func (b *browser) open(url string) { b.send("POST", "/url", fmt.Sprintf(`{"url": %q}`, url)) }

// findElement returns a reference to the first element that matches a CSS selector, and its path.
func (b *browser) findElement(selector string) (reference jsontext.Value, path string) {
	b.t.Helper()
	reference = b.send("POST", "/element", fmt.Sprintf(`{"using": "css selector", "value": %q}`, selector))
	id := bytes.Split(reference, []byte(`"`))[3] // {"element-…": "id"}
	return reference, "/element/" + string(id)
}

func (b *browser) click(selector string) {
	_, path := b.findElement(selector)
	b.send("POST", path+"/click", "{}")
}

// sendKeys types text into a field, or gives a file input the path in text.
func (b *browser) sendKeys(selector, text string) {
	_, path := b.findElement(selector)
	b.send("POST", path+"/value", fmt.Sprintf(`{"text": %q}`, text))
}

func (b *browser) replaceText(selector, text string) {
	_, path := b.findElement(selector)
	b.send("POST", path+"/clear", "{}")
	b.sendKeys(selector, text)
}

// drawStroke moves a mouse, pen or touch pointer down through the middle of the pad.
func (b *browser) drawStroke(pointerType string) {
	pad, _ := b.findElement("#pad")
	b.send("POST", "/actions", fmt.Sprintf(`{"actions": [{"type": "pointer", "id": %[1]q, "parameters": {"pointerType": %[1]q}, "actions": [
		{"type": "pointerMove", "origin": %[2]s, "x": 0, "y": -90},
		{"type": "pointerDown", "button": 0},
		{"type": "pointerMove", "origin": %[2]s, "x": 0, "y": 90},
		{"type": "pointerUp", "button": 0}]}]}`, pointerType, pad))
}

// waitForText waits until the visible text of an element, or a field's value, matches pattern.
func (b *browser) waitForText(selector, pattern string) {
	b.t.Helper()
	const script = "const e = document.querySelector(arguments[0]); return e.checkVisibility() ? e.value ?? e.textContent : ''"
	waitUntil(b.t, fmt.Sprintf("%s matches %s", selector, pattern), func() bool {
		var text string
		err := json.Unmarshal(b.send("POST", "/execute/sync", fmt.Sprintf(`{"script": %q, "args": [%q]}`, script, selector)), &text)
		return err == nil && regexp.MustCompile(pattern).MatchString(text)
	})
}
