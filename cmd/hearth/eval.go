package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"hearth/internal/eval"
	"hearth/internal/roster"
	"hearth/internal/tell"
	"hearth/planner"
)

// evaluation is the flags of `hearth eval`.
type evaluation struct {
	out, only    string
	replies      string
	without      []string
	bare, asJSON bool
	yes          bool
	seeds        uint8
	first        uint16
	patience     time.Duration
}

func evalCommand(o *options) *cobra.Command {
	var e evaluation
	cmd := &cobra.Command{
		Use:     "eval PATH...",
		Short:   "Measure a model on folders of tasks, or on BFCL files",
		Example: "  hearth eval my-tasks --model qwen --seeds 3 --out results",
		Args:    needs("a folder of tasks or a BFCL file", -1),
	}
	flags := cmd.Flags()
	flags.StringVar(&e.out, "out", "", "the `folder` for results and traces; give it again to resume (default: a new one in HEARTH_HOME)")
	flags.StringVar(&e.replies, "replies", "", "a `folder` that keeps the model's replies, so that later runs ask it only what has changed")
	flags.StringVar(&e.only, "only", "", "run the tasks whose name matches this `pattern`")
	flags.Uint16Var(&e.first, "first", 0, "run only the first `N` items of each BFCL file")
	flags.Uint8Var(&e.seeds, "seeds", 1, "how many `times` to run each")
	flags.DurationVar(&e.patience, "timeout", 10*time.Minute, "the `time` after which a task fails")
	flags.BoolVar(&e.bare, "bare", false, "turn off every aid")
	flags.StringSliceVar(&e.without, "without", nil, fmt.Sprintf("turn off these `aids`, of %v", planner.Aids))
	flags.BoolVar(&e.yes, "yes", false, "approve all that the guard would ask about")
	flags.BoolVar(&e.asJSON, "json", false, "print the summary and every result as JSON")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		trials, err := e.load(paths)
		if err != nil {
			return err
		}
		summary, _, err := o.evaluate(cmd, e, trials)
		if err != nil {
			return err
		} else if e.asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(summary)
		}
		return summary.Write(cmd.OutOrStdout())
	}
	return cmd
}

func (e evaluation) load(paths []string) (trials []eval.Trial, err error) {
	wanted, err := regexp.Compile(e.only)
	if err != nil {
		return nil, fmt.Errorf("--only: %w", err)
	}
	for _, path := range paths {
		var items []eval.Trial
		var tasks []eval.Task
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			tasks, err = eval.Load(path)
		} else if err == nil {
			items, err = eval.LoadBFCL(path)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot use %s: %w", path, err)
		}
		trials = append(trials, items[:min(len(items), cmp.Or(int(e.first), len(items)))]...)
		for _, task := range tasks {
			if wanted.MatchString(task.Name) {
				trials = append(trials, task)
			}
		}
	}
	if len(trials) == 0 {
		return nil, fmt.Errorf("no task's name matches %q", e.only)
	}
	return trials, nil
}

// evaluate returns the summary of trials, and the name of the model that ran them.
func (o *options) evaluate(cmd *cobra.Command, e evaluation, trials []eval.Trial) (summary eval.Summary, name string, err error) {
	suite := eval.Suite{
		Rig: eval.Rig{Turn: o.turn(), Cache: o.models}, Seeds: max(int(e.seeds), 1), Patience: e.patience, Replies: e.replies,
		Dir: cmp.Or(e.out, filepath.Join(o.home, "evals", time.Now().Format("20060102-150405.000"))),
		Progress: func(done, total int, r eval.Result) {
			cmd.PrintErrf("%d/%d  %s  %s  %.0f s\n", done, total, map[bool]string{true: "pass", false: "FAIL"}[r.Passed], tell.Printable(r.Name), r.Seconds)
		},
	}
	for _, aid := range planner.Aids {
		if e.bare || slices.Contains(e.without, string(aid)) {
			suite.Without = append(suite.Without, aid)
		}
	}
	if !e.bare && len(suite.Without) != len(e.without) {
		return summary, "", fmt.Errorf("--without takes any of %v, once each", planner.Aids)
	}
	vectors := &embedder{options: o, notices: cmd.ErrOrStderr()}
	defer vectors.close()
	err = o.withModel(cmd.Context(), cmd.ErrOrStderr(), func(model roster.Loaded) error {
		suite.Model, suite.Info, suite.Embedder, suite.Approve = model, model.Info(), vectors, (*person)(nil).approver(e.yes)
		cmd.PrintErrf("Results and traces go to %s; pass that as --out to resume.\n", suite.Dir)
		results, err := suite.Run(cmd.Context(), trials)
		summary = eval.Summarise(results)
		return err
	})
	return summary, suite.Info.Name, err
}

func checkCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use: "check [ID]", Short: "Run a few built-in jobs, and show the result on the model's button", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.model = cmp.Or(append(args, o.model)...)
			db, err := o.store()
			tasks, unread := eval.Builtin()
			if err := cmp.Or(err, unread); err != nil {
				return err
			}
			var trials []eval.Trial
			for _, task := range tasks {
				trials = append(trials, task)
			}
			summary, name, err := o.evaluate(cmd, evaluation{patience: 5 * time.Minute}, trials)
			if err != nil {
				return err
			}
			score := roster.Score{Passed: summary.All.Passed, Jobs: summary.All.Runs, Speed: summary.Speed}
			fmt.Fprintf(cmd.OutOrStdout(), "%s passed %d of %d jobs, and writes %.1f tokens a second.\n", name, score.Passed, score.Jobs, score.Speed)
			return db.Save(cmd.Context(), scoreKey(name), score)
		},
	}
}

func scoreKey(model string) string { return "score " + model }

// score returns what `hearth models check` found, or nil.
func (o *options) score(model string) (score *roster.Score) {
	if db, err := o.store(); err == nil {
		_ = db.Load(context.Background(), scoreKey(model), &score) // then there is none to show
	}
	return score
}
