package eval

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hearth/inference"
	"hearth/internal/event"
)

// Result is how one trial went.
type Result struct {
	Name string   `json:"name"`
	Tags []string `json:"tags"`
	Seed int64    `json:"seed"`
	// Setting names the model and the aids, so that a run resumes only its own results.
	Setting string       `json:"setting"`
	Passed  bool         `json:"passed"`
	Status  event.Status `json:"status,omitempty"`
	Unmet   []Check      `json:"unmet,omitempty"`
	// FileMissing is set if a file that should hold something is not there.
	FileMissing bool `json:"file_missing,omitempty"`
	// Question is set if neither the request nor the checks want a file changed, and Changed if one was.
	Question bool            `json:"question,omitempty"`
	Changed  bool            `json:"changed,omitempty"`
	Calls    int             `json:"calls"`
	Usage    inference.Usage `json:"usage"`
	Speed    float64         `json:"speed,omitempty"`
	Seconds  float64         `json:"seconds"`
	// Trace is a file for the trace lab.
	Trace string `json:"trace"`
}

// Suite runs trials, and keeps each one's result and trace in a folder.
type Suite struct {
	Rig
	Dir string
	// Replies, if set, is a folder of the model's replies that runs share.
	Replies string
	Seeds   int
	// Patience bounds one trial, which then fails.
	Patience time.Duration
	Progress func(done, total int, last Result)
}

// Run returns the result of each trial at each seed. Those that Dir holds already are not run again.
func (s Suite) Run(ctx context.Context, trials []Trial) (results []Result, err error) {
	if err := distinct(trials); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, err
	}
	setting := fmt.Sprintf("%s (%s), window %d, mode %s, refine %t, without %v", s.Info.Name, s.Info.Source, s.Info.Window, s.Mode, s.Refine, s.Without)
	for seed := range int64(s.Seeds) {
		for _, trial := range trials {
			result := Result{Seed: seed + 1, Setting: setting}
			result.Name, result.Tags = trial.describe()
			stem := filepath.Join(s.Dir, fmt.Sprint(url.QueryEscape(result.Name), ".", result.Seed))
			var earlier Result
			if data, err := os.ReadFile(stem + ".json"); err == nil && json.Unmarshal(data, &earlier) == nil {
				if result = earlier; earlier.Setting != setting {
					return results, fmt.Errorf("%s holds results for %s; give another folder", s.Dir, earlier.Setting)
				}
			} else if err := s.try(ctx, trial, &result, stem); err != nil {
				return results, fmt.Errorf("%s: %w", result.Name, err)
			}
			results = append(results, result)
			s.Progress(len(results), s.Seeds*len(trials), result)
		}
	}
	return results, nil
}

// distinct refuses trials that would share a file, since one would be given the other's result.
func distinct(trials []Trial) error {
	seen := map[string]bool{}
	for _, trial := range trials {
		name, _ := trial.describe()
		file := strings.ToLower(name) // as Windows and macOS see it
		if seen[file] {
			return fmt.Errorf("two tasks are named %s; rename one, or run them apart", name)
		}
		seen[file] = true
	}
	return nil
}

// try saves nothing if the model itself failed, since that is no result of the trial's.
func (s Suite) try(ctx context.Context, trial Trial, result *Result, stem string) error {
	bounded, cancel := context.WithTimeout(ctx, s.Patience)
	defer cancel()
	model, start := &subject{Model: s.Model, dir: s.Replies, source: s.Info.Name + s.Info.Source}, time.Now()
	s.Model, s.Seed = model, &result.Seed
	events, err := trial.try(bounded, s.Rig, result)
	if bounded.Err() != nil {
		result.Passed, err, model.err = false, nil, nil
	}
	if err := cmp.Or(ctx.Err(), err, model.err); err != nil {
		return err
	}
	result.Seconds, result.Trace = (time.Since(start) + model.spared).Seconds(), stem+".jsonl"
	var trace bytes.Buffer
	for _, e := range events {
		err = cmp.Or(err, json.NewEncoder(&trace).Encode(e))
	}
	data, unfit := json.Marshal(result)
	return cmp.Or(err, unfit, os.WriteFile(result.Trace, trace.Bytes(), 0o600), os.WriteFile(stem+".json", data, 0o600))
}
