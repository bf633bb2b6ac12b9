package plain

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ReadJSON reads a file of settings into value, which an empty one leaves alone.
func ReadJSON(file string, value any) error {
	const largest = 1 << 20 // bytes
	if info, err := os.Stat(file); err == nil && (!info.Mode().IsRegular() || info.Size() > largest) {
		return errors.New("it is not a file of at most 1 MB")
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	text, _, err := Decode(data)
	if err != nil || strings.TrimSpace(text) == "" {
		return err
	}
	err = json.Unmarshal([]byte(text), value)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not JSON (%w)", 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	return err
}

// WriteJSON replaces a file whole, for the user alone to read.
func WriteJSON(file string, value any) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := errors.Join(encoder.Encode(value), os.MkdirAll(filepath.Dir(file), 0o700)); err != nil {
		return err
	}
	return Replace(file, data.Bytes())
}
