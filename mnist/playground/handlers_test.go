package main

import (
	"bytes"
	"encoding/json/v2"
	"encoding/xml"
	"image"
	"image/png"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const quickRun = "recipe=relu&hidden=20&limit=1000&batch=50&rate=0.1&epochs=10"

func newTestSession(t *testing.T) *session {
	s := newSession()
	t.Cleanup(s.stopRun)
	return s
}

// send passes one request to the handlers, without a socket.
func send(s *session, method, path, body string, headers ...[2]string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "http://127.0.0.1:8080"+path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, header := range headers {
		request.Header.Set(header[0], header[1])
		if header[0] == "Host" {
			request.Host = header[1]
		}
	}
	response := httptest.NewRecorder()
	newHandler(s).ServeHTTP(response, request)
	return response
}

func decodeBody[Value message | readingView](t *testing.T, response *httptest.ResponseRecorder) Value {
	t.Helper()
	var value Value
	err := json.Unmarshal(response.Body.Bytes(), &value)
	if err != nil {
		t.Fatalf("the response %d %q: %v", response.Code, response.Body, err)
	}
	return value
}

func waitUntil(t *testing.T, condition string, isDone func() bool) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for !isDone() {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", condition)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func startRun(t *testing.T, s *session, form string) {
	t.Helper()
	response := send(s, "POST", "/start", form)
	if response.Code != http.StatusOK {
		t.Fatalf("starting %s gave %d %s", form, response.Code, response.Body)
	}
}

func finishRun(t *testing.T, s *session, form string) runView {
	t.Helper()
	startRun(t, s, form)
	waitUntil(t, "the run ends", func() bool { return !s.getSnapshot().renderRun().IsTraining })
	return s.getSnapshot().renderRun()
}

// encodeBar returns a PNG of a vertical stroke, or a blank one if height is 0.
func encodeBar(t *testing.T, height int) string {
	t.Helper()
	img := image.NewGray(image.Rect(0, 0, 200, 200))
	for y := range height {
		copy(img.Pix[(20+y)*200+95:], bytes.Repeat([]byte{255}, 12))
	}
	var file strings.Builder
	err := png.Encode(&file, img)
	if err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestTheCommandRepeatsTheRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds digitnet")
	}
	for _, form := range []string{quickRun, "recipe=published&hidden=none&activation=relu&optimizer=adam&rate=0.001&limit=300&epochs=3"} {
		s := newTestSession(t)
		command := finishRun(t, s, form).Command
		path := filepath.Join(t.TempDir(), "model")
		args := append([]string{"run", "digitnet", "-save", path}, strings.Fields(command)[1:]...)
		output, err := exec.Command("go", args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
		expected, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(send(s, "GET", "/download/model.safetensors", "").Body.Bytes(), expected) {
			t.Errorf("the downloaded model differs from that of %s", command)
		}
	}
}

func TestRunsAreComparedAndDownloaded(t *testing.T) {
	s := newTestSession(t)
	for _, rate := range []string{"0.01", "0.02", "0.03", "0.04", "0.05"} {
		finishRun(t, s, "recipe=relu&limit=100&epochs=3&rate="+rate)
	}
	chart := send(s, "GET", "/download/chart.svg", "").Body.String()
	if strings.Contains(chart, "1: relu") || !strings.Contains(chart, "2: relu, rate 0.02<") {
		t.Errorf("the legend should have runs 2 to 5, named by their rates:\n%s", chart)
	}
	err := xml.Unmarshal([]byte(chart), new(struct{}))
	if err != nil {
		t.Errorf("the chart is not XML: %v", err)
	}
	history := send(s, "GET", "/download/history.csv", "").Body.String()
	if !strings.HasPrefix(history, "epoch,cost,") || strings.Count(history, "\n") != 4 {
		t.Errorf("the history is %q, expected a header and 3 rows", history)
	}
}

func TestInvalidFieldsAreNamed(t *testing.T) {
	cases := []struct{ form, expectedField string }{
		{"recipe=best", "recipe"},
		{"recipe=relu&rate=fast", "rate"},
		{"recipe=relu&rate=-save", "rate"},
		{"recipe=relu&lambda=-1", "lambda"},
		{"recipe=relu&hidden=3000", "hidden"},
		{"recipe=relu&hidden=99999999999", "hidden"},
		{"recipe=relu&epochs=0", "epochs"},
		{"recipe=relu&limit=0", "limit"},
		{"recipe=relu&loss=squared-error", "loss"},
		{"recipe=relu&optimizer=%FF", "optimizer"},
	}
	for _, c := range cases {
		t.Run(c.form, func(t *testing.T) {
			actual := decodeBody[message](t, send(newTestSession(t), "POST", "/start", c.form))
			if actual.Field != c.expectedField {
				t.Errorf("the message is %+v, expected one for the field %s", actual, c.expectedField)
			}
		})
	}
}

func TestTheFormTakesNoPath(t *testing.T) {
	args, _, err := toArguments(url.Values{"recipe": {"relu"}, "save": {"x"}, "data": {"x"}, "load": {"x"}})
	if err != nil || len(args) != 2 {
		t.Errorf("the arguments are %q, %v; expected only the recipe", args, err)
	}
}

func TestADivergedRunIsReportedAndTheNextOneWorks(t *testing.T) {
	s := newTestSession(t)
	failure := finishRun(t, s, "recipe=relu&limit=100&rate=1000&lambda=1e9").Message
	if failure.Field != "rate" {
		t.Errorf("the message is %+v, expected one for the field rate", failure)
	}
	status := finishRun(t, s, quickRun).Status
	if !strings.HasPrefix(status, "Run 2 finished") {
		t.Errorf("the status is %q, expected run 2 to finish", status)
	}
}

func TestReadingDuringTraining(t *testing.T) {
	s := newTestSession(t)
	startRun(t, s, strings.Replace(quickRun, "epochs=10", "epochs=100000", 1))
	waitUntil(t, "a stroke reads as 1", func() bool {
		reading := decodeBody[readingView](t, send(s, "POST", "/read", encodeBar(t, 150)))
		return len(s.getSnapshot().runs[0].history.Costs) > 0 && strings.HasPrefix(reading.Answer, "1 (")
	})
	send(s, "POST", "/stop", "")
	status := s.getSnapshot().status
	if !strings.HasPrefix(status, "Run 1 stopped") {
		t.Errorf("the status is %q, expected run 1 to have stopped", status)
	}
}

func TestUnreadablePicturesGetAMessage(t *testing.T) {
	cases := []struct{ name, body, expected string }{
		{"blank", encodeBar(t, 0), "no digit"},
		{"text", "hello", "not a PNG"},
		{"too many bytes", strings.Repeat("x", maxUploadBytes+1), "32 MB"},
		{"too many pixels", "GIF89a\xff\x3f\xff\x3f\x00\x00\x00", "64 megapixels"},
		{"no network", encodeBar(t, 150), "no network yet"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			actual := decodeBody[message](t, send(newTestSession(t), "POST", "/read", c.body))
			if !strings.Contains(actual.Text, c.expected) {
				t.Errorf("the message is %q, expected one with %q", actual.Text, c.expected)
			}
		})
	}
}

func TestOtherHostsAndOriginsAreRefused(t *testing.T) {
	cases := []struct {
		name, method, path string
		header             [2]string
		expectedStatus     int
	}{
		{"localhost", "GET", "/", [2]string{"Host", "localhost:8080"}, http.StatusOK},
		{"other host", "GET", "/", [2]string{"Host", "example.test:8080"}, http.StatusForbidden},
		{"same origin", "POST", "/stop", [2]string{"Origin", "http://127.0.0.1:8080"}, http.StatusOK},
		{"other origin", "POST", "/stop", [2]string{"Origin", "http://example.test"}, http.StatusForbidden},
		{"cross-site", "POST", "/start", [2]string{"Sec-Fetch-Site", "cross-site"}, http.StatusForbidden},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			actual := send(newTestSession(t), c.method, c.path, "", c.header).Code
			if actual != c.expectedStatus {
				t.Errorf("the status is %d, expected %d", actual, c.expectedStatus)
			}
		})
	}
}

func TestABusyPortIsReported(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	err := serve(server.Listener.Addr().(*net.TCPAddr).Port, "")
	if err == nil || !strings.Contains(err.Error(), "choose another with -port") {
		t.Errorf("serve = %v, expected advice on -port", err)
	}
}
