// Package messenger reaches the user through Telegram, Discord and e-mail. Each is off until it is set up.
package messenger

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"hearth/internal/plain"
)

// Settings hold secrets, so only the user can read their file. A messenger that is nil is off.
type Settings struct {
	Telegram *Telegram `json:"telegram,omitempty"`
	Discord  *Discord  `json:"discord,omitempty"`
	Email    *Email    `json:"email,omitempty"`
}

func file(home string) string { return filepath.Join(home, "messengers.json") }

// Load reads the settings in Hearth's home.
func Load(home string) (s Settings, err error) {
	if err := plain.ReadJSON(file(home), &s); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Settings{}, fmt.Errorf("cannot read %s: %w", file(home), err)
	}
	return s, nil
}

// Change saves what change makes of the settings, unless it fails.
func Change(home string, change func(*Settings) error) error {
	s, err := Load(home)
	if err != nil {
		return err
	}
	if err := change(&s); err != nil {
		return err
	}
	return plain.WriteJSON(file(home), s)
}
