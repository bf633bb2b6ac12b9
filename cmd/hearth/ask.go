package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"hearth/internal/event"
	"hearth/internal/tell"
)

// person is whoever is at the terminal.
type person struct {
	w     io.Writer
	lines func() <-chan string
}

// personAt returns nil if the command's input is no terminal.
func personAt(cmd *cobra.Command) *person {
	if !isTerminal(cmd.InOrStdin()) {
		return nil
	}
	return reader(cmd)
}

// reader is whoever gives the command's input, a terminal or not.
func reader(cmd *cobra.Command) *person {
	return &person{cmd.ErrOrStderr(), sync.OnceValue(func() <-chan string {
		read := make(chan string)
		go func() { // a read cannot be cancelled
			defer close(read)
			scanner := bufio.NewScanner(cmd.InOrStdin())
			for scanner.Buffer(nil, maxPiped); scanner.Scan(); {
				read <- strings.TrimSpace(scanner.Text())
			}
		}()
		return read
	})}
}

// ask returns the answer to question, or "" if ctx or the input ends first.
func (p *person) ask(ctx context.Context, question string) string {
	fmt.Fprint(p.w, tell.Printable(question))
	select {
	case answer := <-p.lines():
		return answer
	case <-ctx.Done():
		return ""
	}
}

var consents = map[string]event.Consent{"y": event.Once, "yes": event.Once, "a": event.ForSession, "always": event.ForSession}

// approver returns who answers the guard's questions: --yes, the person, or nobody.
func (p *person) approver(yes bool) event.Approver {
	switch {
	case yes:
		return func(context.Context, event.Event) event.Consent { return event.Once }
	case p == nil:
		return nil
	}
	return func(ctx context.Context, ask event.Event) event.Consent {
		question := tell.Ask(ask) + " [y/N] "
		if ask.Grantable {
			question = tell.Ask(ask) + " [y/N, or a for always in this conversation] "
		}
		return cmp.Or(consents[strings.ToLower(p.ask(ctx, question))], event.Refused)
	}
}

// editPlan has the person approve a plan, or type another.
func (p *person) editPlan(ctx context.Context, proposal event.Event) string {
	switch strings.ToLower(p.ask(ctx, "Run this plan? [y/N, or e to type your own] ")) {
	case "y", "yes":
		return proposal.Text
	case "e", "edit":
		var steps []string
		for !slices.Contains(steps, "") {
			steps = append(steps, p.ask(ctx, fmt.Sprintf("Step %d (Enter to end): ", len(steps)+1)))
		}
		return strings.Join(steps, "\n")
	}
	return ""
}
