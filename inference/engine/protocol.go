package engine

import (
	"encoding/json"
	"errors"
	"io"
	"slices"

	"hearth/inference"
	"hearth/inference/internal/decode"
	"hearth/inference/internal/format"
)

// The parent writes orders to the child's standard input and reads reports from
// its standard output, one JSON value each. Both are the same binary, so the
// protocol has no versions.

// newEncoder leaves "<" and "&" in raw JSON as the model or the tool spelt them.
func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// sendable returns req with all of its raw JSON valid, as an encoder needs it.
func sendable(req inference.Request) (*inference.Request, error) {
	req.Tools, req.Messages = slices.Clone(req.Tools), slices.Clone(req.Messages)
	for i, tool := range req.Tools {
		req.Tools[i].Schema = format.Parameters(tool)
	}
	for i := range req.Messages {
		calls := slices.Clone(req.Messages[i].Calls)
		for j, call := range calls {
			calls[j].Args = format.Arguments(call)
		}
		req.Messages[i].Calls = calls
	}
	return &req, format.Check(req.Messages, req.Tools)
}

// order has one field set. The first is a Probe and the second a Load; each waits for the last one's end.
type order struct {
	Probe    *probe              `json:",omitempty"`
	Load     *load               `json:",omitempty"`
	Generate *inference.Request  `json:",omitempty"`
	Warm     *inference.Request  `json:",omitempty"`
	All      []inference.Request `json:",omitempty"`
	Embed    string              `json:",omitempty"`
	// Cancel ends the Generate or Warm under way, if there still is one.
	Cancel bool `json:",omitempty"`
}

// probe asks what the kernels in some folders find.
type probe struct{ Kernels []string }

type load struct {
	decode.Options
	Sampling inference.Sampling
	Shelf    *decode.Shelf
}

// report is a Delta, or else ends an order, with what it asked for, and perhaps an error.
type report struct {
	Delta    *inference.Delta  `json:",omitempty"`
	Hardware decode.Hardware   `json:",omitzero"`
	Facts    *decode.Facts     `json:",omitempty"`
	Reply    *inference.Reply  `json:",omitempty"`
	Replies  []inference.Reply `json:",omitempty"`
	Vector   []float32         `json:",omitempty"`
	Error    *wireError        `json:",omitempty"`
}

// wireError carries an error between the processes, keeping what callers test for.
type wireError struct {
	Text       string
	WindowFull bool
}

func toWire(err error) *wireError {
	if err == nil {
		return nil
	}
	return &wireError{err.Error(), errors.Is(err, inference.ErrWindowFull)}
}

func (e *wireError) Error() string { return e.Text }

func (e *wireError) Is(target error) bool {
	return e.WindowFull && target == inference.ErrWindowFull
}
