package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"hearth/brain"
	"hearth/inference"
	"hearth/internal/event"
	"hearth/internal/roster"
	"hearth/internal/schedule"
)

func runCommand(o *options) *cobra.Command {
	cmd := o.turnCommand(&cobra.Command{
		Use:   "run PROMPT",
		Short: "Do one job in the terminal; the exit status is 0 only if it is done",
		Example: `  hearth run --workspace ~/Documents "read notes.txt and put the phone number in phone.txt"
  cat sales.csv | hearth run --as sales.csv "which shop sold most?"`,
	}, nil)
	cmd.Flags().String("as", "input.txt", "the `name` under which piped input lies in the workspace during the job")
	return cmd
}

// turnCommand has cmd run one turn, with the prompt that its arguments make, or with nil they and its input.
func (o *options) turnCommand(cmd *cobra.Command, prompt func(args []string) string) *cobra.Command {
	var (
		asJSON, yes, fresh bool
		session            string
		seed               int64
	)
	flags := cmd.Flags()
	flags.BoolVar(&asJSON, "json", false, "print each event as a line of JSON, the result last")
	flags.BoolVar(&yes, "yes", false, "approve all that the guard would ask about")
	flags.BoolVar(&fresh, "fresh", false, "ask the model even if the answer is cached")
	flags.StringVar(&session, "session", "", "continue, or start, the conversation with this `id`")
	flags.Int64Var(&seed, "seed", 0, "make sampling repeatable")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		turn, user := o.turn(), personAt(cmd)
		turn.Session, turn.Approve, turn.Fresh = cmp.Or(session, brain.NewSession()), user.approver(yes), fresh
		var input piped
		var err error
		if prompt != nil {
			turn.Prompt = prompt(args)
		} else if turn.Prompt, input, err = readInput(cmd, args); err != nil {
			return err
		}
		if o.review && !yes {
			if user == nil {
				return errors.New("--review-plan needs someone at a terminal; leave it out")
			}
			turn.EditPlan = user.editPlan
		}
		if flags.Changed("seed") {
			turn.Seed = &seed
		}
		show := showSteps(cmd.OutOrStdout(), cmd.ErrOrStderr())
		if asJSON {
			show = showJSON(cmd.OutOrStdout())
		}
		var outcome *event.Outcome
		err = o.runTurn(cmd.Context(), turn, input, cmd.ErrOrStderr(), func(e event.Event) {
			outcome = e.Outcome
			show(e)
		})
		if err != nil && outcome == nil && asJSON {
			show(event.Event{Type: event.Result, Session: turn.Session, Outcome: neverStarted(err)})
		}
		if err == nil && outcome.Status != event.Done {
			return errReported
		}
		return err
	}
	return cmd
}

func (o *options) runTurn(ctx context.Context, turn brain.Turn, input piped, notices io.Writer, emit func(event.Event)) error {
	if err := brain.CheckPrompt(turn.Prompt); err != nil { // before a download, not after
		return err
	}
	agent, err := o.openAgent(notices)
	if err != nil {
		return err
	}
	defer agent.close()
	if o.workspace == "" {
		fmt.Fprintf(notices, "Workspace: %s (choose another with --workspace).\n", agent.parts.Workspace.Dir())
	}
	if len(input.data) > 0 {
		name, remove, err := input.lay(ctx, agent.parts.Workspace)
		if err != nil {
			return err
		}
		defer remove()
		if !strings.Contains(turn.Prompt, name) {
			turn.Prompt = "About " + name + ": " + turn.Prompt
		}
	}
	return o.summoning(ctx, notices, turn, func(turn brain.Turn) error {
		_, err := agent.Run(ctx, turn, emit)
		return err
	})
}

// summoning gives use a turn with a model. For a command or a schedule, which may need none, or no prompt yet,
// that is fetched only when it is asked for.
func (o *options) summoning(ctx context.Context, notices io.Writer, turn brain.Turn, use func(brain.Turn) error) error {
	models, err := o.openRoster(notices, true)
	if err != nil {
		return err
	}
	defer models.Close()
	var model roster.Loaded
	summon := func(ctx context.Context) (_ inference.Model, _ inference.Info, err error) {
		if model == nil {
			if model, err = o.acquire(ctx, models, notices); err != nil {
				return nil, inference.Info{}, err
			}
		}
		return model, model.Info(), nil
	}
	if turn.Prompt == "" || turn.Prompt[0] == '/' || schedule.Meant(turn.Prompt) {
		turn.Summon = summon
	} else if turn.Model, turn.Info, err = summon(ctx); err != nil {
		return err
	}
	return use(turn)
}

func neverStarted(err error) *event.Outcome {
	if errors.Is(err, context.Canceled) {
		return &event.Outcome{Status: event.Cancelled, Problem: "Stopped."}
	}
	return &event.Outcome{Status: event.Failed, Problem: err.Error()}
}
