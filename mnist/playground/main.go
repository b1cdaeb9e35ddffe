// Playground serves a web page that trains a network and reads what you draw:
//
//	go run ./mnist/playground [-port N] [-load FILE]
//
// It is a program of its own, so that `go run .` need not build net/http.
package main

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"digitnet/mnist"
	"digitnet/mnist/cli"
)

func main() {
	port := flag.Int("port", 8080, "the port on 127.0.0.1; 0 takes any free one")
	loadPath := flag.String("load", "", "read with this saved network, instead of starting to train")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	console := cli.Console{Stdout: os.Stdout, Stderr: os.Stderr}
	os.Exit(console.ReportError(serve(*port, *loadPath)))
}

func serve(port int, loadPath string) error {
	s := newSession()
	if loadPath != "" {
		model, err := cli.LoadModel(loadPath)
		if err != nil {
			return err
		}
		message, err := cli.InferConventions(model.Network, mnist.Set{})
		if err != nil {
			return fmt.Errorf("%s: %w", loadPath, err)
		}
		s.useLoadedModel(model, message)
	}

	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return fmt.Errorf("cannot listen on port %d: %w; choose another with -port", port, errors.Unwrap(err))
	}
	fmt.Printf("http://%s/\n", listener.Addr())
	if loadPath == "" {
		err = s.startRun(url.Values{"recipe": {initialRecipe}})
		if err != nil {
			return err
		}
	}
	server := http.Server{Handler: newHandler(s), ReadHeaderTimeout: 10 * time.Second}
	return server.Serve(listener)
}
