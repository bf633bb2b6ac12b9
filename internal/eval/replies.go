package eval

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"hearth/inference"
)

// subject is the Model under trial. With a folder, it keeps each reply there and
// is not asked the same again, so a second run costs only what has changed.
type subject struct {
	inference.Model
	dir, source string
	// spared is the time that kept replies took when they were made.
	spared time.Duration
	// err is the model's own last failure.
	err error
}

type keptReply struct {
	inference.Reply
	Took time.Duration `json:"took"`
}

// clock is the time of day that opens a turn. It is always noon in a trial, or no seed could repeat one.
var clock = regexp.MustCompile(`^(\[\w+ [\d-]+) \d\d:\d\d\]`)

func (s *subject) Generate(ctx context.Context, req inference.Request, stream func(inference.Delta)) (inference.Reply, error) {
	req.Messages = slices.Clone(req.Messages)
	for i, m := range req.Messages {
		req.Messages[i].Text = clock.ReplaceAllString(m.Text, "$1 12:00]")
	}
	asked, _ := json.Marshal([]any{s.source, req}) // the model refuses what cannot be encoded
	path := filepath.Join(s.dir, fmt.Sprintf("%x.json", sha256.Sum256(asked)))
	var kept keptReply
	if data, err := os.ReadFile(path); s.dir != "" && err == nil && json.Unmarshal(data, &kept) == nil {
		s.spared, s.err = s.spared+kept.Took, nil
		return kept.Reply, nil
	}
	start := time.Now()
	reply, err := s.Model.Generate(ctx, req, stream)
	if err == nil && s.dir != "" {
		data, _ := json.Marshal(keptReply{reply, time.Since(start)}) // its arguments are valid JSON
		err = errors.Join(os.MkdirAll(s.dir, 0o700), os.WriteFile(path, data, 0o600))
	}
	if s.err = nil; !errors.Is(err, inference.ErrWindowFull) {
		s.err = err
	}
	return reply, err
}
