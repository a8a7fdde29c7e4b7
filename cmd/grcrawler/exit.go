package main

import (
	"context"
	"errors"
	"fmt"
)

const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitRefused     = 3
	exitDeclined    = 4
	exitInterrupted = 130
)

// exitError ends the program with a code. With a nil err nothing is printed.
type exitError struct {
	code int
	err  error
}

func (e *exitError) Error() string {
	if e.err == nil {
		return ""
	}
	return e.err.Error()
}

func (e *exitError) Unwrap() error { return e.err }

func usageErrorf(format string, args ...any) error {
	return &exitError{exitUsage, fmt.Errorf(format, args...)}
}

// outcome turns a command's error into an exit code and a message.
func outcome(ctx context.Context, err error) (int, string) {
	if exit, ok := errors.AsType[*exitError](err); ok {
		return exit.code, err.Error()
	}
	if ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.Cause(ctx))) {
		return exitInterrupted, "interrupted"
	}
	return exitFailed, err.Error()
}
