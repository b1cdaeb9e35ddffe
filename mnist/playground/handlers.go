package main

import (
	"bytes"
	"embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"html/template"
	"image"
	"io"
	"net/http"
	"net/url"

	"digitnet/mlp"
	"digitnet/mnist/picture"
	"digitnet/mnist/recipe"
	"digitnet/mnist/report"
)

// The limits of a request.
const maxUploadBytes, maxUploadPixels, maxFormBytes = 32 << 20, 64_000_000, 4096

//go:embed index.html playground.css playground.js
var assets embed.FS

var pageTemplate = template.Must(template.ParseFS(assets, "index.html"))

// A handler returns an error for the page to show, instead of writing it.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := h(w, r)
	if err != nil {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Del("Content-Disposition")
		w.WriteHeader(http.StatusBadRequest)
		writeJSON(w, newMessage(err))
	}
}

func writeJSON[Value message | runView | readingView | map[string]string](w http.ResponseWriter, value Value) error {
	w.Header().Set("Content-Type", "application/json")
	return json.MarshalWrite(w, value, jsontext.AllowInvalidUTF8(true))
}

func newHandler(s *session) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", handler(servePage))
	mux.Handle("GET /playground.css", http.FileServerFS(assets))
	mux.Handle("GET /playground.js", http.FileServerFS(assets))
	mux.Handle("GET /defaults", handler(serveDefaults))
	mux.Handle("GET /download/{name}", handler(s.serveDownload))
	mux.HandleFunc("GET /events", s.streamEvents)
	mux.Handle("POST /read", http.MaxBytesHandler(handler(s.readPicture), maxUploadBytes))
	mux.Handle("POST /start", http.MaxBytesHandler(handler(s.handleStart), maxFormBytes))
	mux.HandleFunc("POST /stop", func(http.ResponseWriter, *http.Request) { s.stopRun() })
	return requireLoopbackHost(http.NewCrossOriginProtection().Handler(mux))
}

// requireLoopbackHost stops DNS rebinding, by which another site's name leads to this server.
func requireLoopbackHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := (&url.URL{Host: r.Host}).Hostname()
		if name != "127.0.0.1" && name != "localhost" {
			http.Error(w, "the playground answers only at 127.0.0.1 and localhost", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func servePage(w http.ResponseWriter, _ *http.Request) error {
	return pageTemplate.Execute(w, struct {
		Style       template.CSS
		Recipes     []string
		Activations []mlp.Activation
		Losses      []mlp.Loss
		Optimizers  []mlp.Optimizer
	}{template.CSS(report.Style), recipe.Names(), mlp.HiddenActivations(), mlp.Losses(), mlp.Optimizers()})
}

func serveDefaults(w http.ResponseWriter, r *http.Request) error {
	defaults, err := getDefaults(r.URL.Query())
	if err != nil {
		return err
	}
	return writeJSON(w, defaults)
}

func (s *session) handleStart(_ http.ResponseWriter, r *http.Request) error {
	err := r.ParseForm()
	if err != nil {
		return err
	}
	return s.startRun(r.PostForm)
}

// streamEvents sends each new snapshot as a server-sent event, and sleeps in between.
func (s *session) streamEvents(w http.ResponseWriter, r *http.Request) {
	for {
		latest := s.getSnapshot()
		w.Header().Set("Content-Type", "text/event-stream")
		io.WriteString(w, "data: ")
		writeJSON(w, latest.renderRun())
		io.WriteString(w, "\n\n")
		http.NewResponseController(w).Flush() // a failed write also ends r's context
		select {
		case <-latest.replaced:
		case <-r.Context().Done():
			return
		}
	}
}

func (s *session) readPicture(w http.ResponseWriter, r *http.Request) error {
	file, err := io.ReadAll(r.Body)
	if err != nil {
		return fmt.Errorf("cannot read the picture, whose limit is %d MB: %w", maxUploadBytes>>20, err)
	}
	config, _, err := image.DecodeConfig(bytes.NewReader(file))
	if err == nil && float64(config.Width)*float64(config.Height) > maxUploadPixels {
		return fmt.Errorf("the picture is %d×%d, and the limit is %d megapixels", config.Width, config.Height, maxUploadPixels/1_000_000)
	}
	latest := s.getSnapshot()
	page, err := picture.Read(bytes.NewReader(file), latest.preparation)
	if err != nil {
		return err
	}
	if latest.model.Network == nil {
		return errNoNetwork
	}
	view, err := latest.renderReading(page)
	if err != nil {
		return fmt.Errorf("the network gives no answer, so start another run: %w", err)
	}
	return writeJSON(w, view)
}

var errNoNetwork = errors.New("there is no network yet: start a run")

func (s *session) serveDownload(w http.ResponseWriter, r *http.Request) error {
	latest := s.getSnapshot()
	name := r.PathValue("name")
	w.Header().Set("Content-Disposition", "attachment")
	switch {
	case name == "model.safetensors" && latest.model.Network != nil:
		w.Header().Set("Content-Type", "application/octet-stream")
		return latest.model.Save(w)
	case name == "history.csv" && len(latest.runs) > 0:
		w.Header().Set("Content-Type", "text/csv")
		return latest.runs[len(latest.runs)-1].history.WriteCSV(w)
	case name == "chart.svg":
		w.Header().Set("Content-Type", "image/svg+xml")
		_, err := io.WriteString(w, latest.renderChartFile())
		return err
	}
	return fmt.Errorf("there is no %.40q to download", name)
}
