package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// js/wasm lacks these names.
const (
	sighup  = syscall.Signal(1)
	sigpipe = syscall.Signal(13)
)

var errInterrupted = errors.New("the run was interrupted")

// CatchSignals returns a context that SIGINT, SIGTERM or SIGHUP cancels. A
// second SIGINT ends the process, as does any of them after release is called.
func CatchSignals(parent context.Context) (ctx context.Context, release func()) {
	// Ctrl-C also ends a tee that logs the run, and writing to it must not prevent the save.
	signal.Ignore(sigpipe)

	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	// These stay caught after the first: timeout and a closing terminal send theirs twice.
	terminations := make(chan os.Signal, 1)
	signal.Notify(terminations, syscall.SIGTERM)
	if !signal.Ignored(sighup) { // nohup ignores it
		signal.Notify(terminations, sighup)
	}

	ctx, cancel := context.WithCancelCause(parent)
	released := make(chan struct{})
	go func() {
		select {
		case <-interrupts:
		case <-terminations:
		case <-released:
			return
		}
		signal.Stop(interrupts)
		cancel(errInterrupted)
	}()
	return ctx, sync.OnceFunc(func() {
		signal.Stop(interrupts)
		signal.Stop(terminations)
		close(released)
	})
}
