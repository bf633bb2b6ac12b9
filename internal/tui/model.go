package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textarea"
	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"hearth/internal/event"
	"hearth/internal/talk"
	"hearth/internal/tell"
)

// task is work that runs beside the screen, one at a time, and ended is its end.
type (
	task  = func(context.Context, func(event.Event)) error
	ended struct{ err error }
)

type model struct {
	chat  *talk.Chat
	start task
	begin func(task) context.CancelFunc
	// stop is set while a task runs, which then has chat to itself. sent is a message that waits for its end.
	stop   context.CancelFunc
	sent   string
	asking *question
	// status is of the chat when it was last free.
	status string

	log   transcript
	view  viewport.Model
	input textarea.Model
	// history is what has been sent, and back how far the arrow has gone into it.
	history []string
	back    int
}

func newModel(chat *talk.Chat, start task) *model {
	m := &model{chat: chat, start: start, view: viewport.New(), input: textarea.New(), log: transcript{dark: true, width: 80}}
	m.input.Prompt, m.input.ShowLineNumbers, m.input.Placeholder = "> ", false, "What should Hearth do?"
	m.input.DynamicHeight, m.input.MaxHeight, m.input.MaxContentHeight = true, 8, 10000
	m.input.KeyMap.InsertNewline = key.NewBinding(key.WithKeys("shift+enter", "alt+enter", "ctrl+j"))
	m.input.SetStyles(textarea.Styles{})
	m.input.SetVirtualCursor(false)
	m.input.Focus()
	return m
}

func (m *model) Init() tea.Cmd {
	m.stop = m.begin(m.start)
	return tea.RequestBackgroundColor
}

func (m *model) Update(message tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	following := m.view.AtBottom()
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		m.log.restyle(message.Width, m.log.dark)
		m.log.height = message.Height
		m.view.SetWidth(message.Width)
		m.input.SetWidth(message.Width)
	case tea.BackgroundColorMsg:
		m.log.restyle(m.log.width, message.IsDark())
	case event.Event:
		if m.log.take(message); message.Type == event.Prompt {
			m.remember(cmp.Or(message.Command, message.Text))
		}
	case *question:
		m.asking, following = message, true
		m.log.add(asked, tell.Ask(message.Event))
	case ended:
		m.end(message.err)
	case tea.KeyPressMsg:
		if message.String() == "pgup" || message.String() == "pgdown" {
			m.view, cmd = m.view.Update(message)
			return m, cmd
		}
		cmd, following = m.press(message), following || message.String() == "enter"
	default:
		m.input, cmd = m.input.Update(message)
	}
	m.view.SetHeight(max(m.log.height-m.input.Height()-1, 1))
	if m.view.SetContent(m.log.String()); following {
		m.view.GotoBottom()
	}
	return m, cmd
}

func (m *model) end(err error) {
	if m.stop, m.asking = nil, nil; err != nil && !errors.Is(err, context.Canceled) {
		m.log.add(asked, err.Error())
	}
	m.status = "no model"
	if state, _ := m.chat.Models.Watch(); state.Current != nil {
		m.status = state.Current.Name + " on " + state.Current.Device
	}
	m.status += " · " + string(m.chat.Turn.Mode)
	m.dispatch()
}

// dispatch starts on the message that waits, if the chat is free.
func (m *model) dispatch() {
	if message := m.sent; message != "" && m.stop == nil {
		m.sent, m.stop = "", m.begin(func(ctx context.Context, emit func(event.Event)) error { return m.chat.Send(ctx, message, emit) })
	}
}

func (m *model) remember(message string) {
	m.history, m.back = append(slices.DeleteFunc(m.history, func(old string) bool { return old == message }), message), 0
}

var consents = map[string]event.Consent{"y": event.Once, "a": event.ForSession, "n": event.Refused}

func (m *model) press(pressed tea.KeyPressMsg) (cmd tea.Cmd) {
	text := m.input.Value()
	switch name := pressed.String(); {
	case (name == "ctrl+c" || name == "esc") && m.stop != nil:
		m.stop()
	case name == "ctrl+c" && text != "":
		m.input.Reset()
	case name == "ctrl+c", name == "ctrl+d" && text == "", name == "enter" && talk.Quits(text):
		return tea.Quit
	// An ask takes Enter too, or a word that is being typed could answer it.
	case name == "enter" && m.asking != nil:
		if consent, ok := consents[strings.ToLower(strings.TrimSpace(text))]; ok {
			m.asking.answer <- consent
			m.asking = nil
			m.input.Reset()
		}
	case name == "enter":
		if strings.TrimSpace(text) != "" && m.sent == "" {
			m.sent = text
			m.remember(text)
			m.input.Reset()
			m.dispatch()
		}
	case name == "tab" && len(m.commands()) > 0:
		m.input.SetValue(strings.Fields(m.commands()[0])[0] + " ")
	case name == "up" && m.back < len(m.history) && m.browsing():
		m.back++
		m.input.SetValue(m.history[len(m.history)-m.back])
	case name == "down" && m.back > 0 && m.browsing():
		m.back--
		m.input.SetValue(slices.Concat(m.history, []string{""})[len(m.history)-m.back])
	default:
		m.input, cmd = m.input.Update(pressed)
	}
	return cmd
}

// browsing reports whether the input holds nothing that an arrow would lose.
func (m *model) browsing() bool {
	return m.input.Value() == "" || m.back > 0 && m.input.Value() == m.history[len(m.history)-m.back]
}

// commands returns those that the input is the start of.
func (m *model) commands() []string {
	text := m.input.Value()
	return slices.DeleteFunc(slices.Clone(talk.Commands), func(c string) bool { return text == "" || !strings.HasPrefix(c, text) })
}

func (m *model) View() tea.View {
	status := m.status + " · Ctrl-J adds a line · PgUp scrolls · Ctrl-D leaves"
	switch {
	case m.asking != nil && m.asking.Grantable:
		status = "Type y, n, or a for always in this conversation, and Enter"
	case m.asking != nil:
		status = "Type y or n, and Enter"
	case len(m.commands()) > 0:
		status = strings.Join(m.commands(), " · ")
	case m.stop != nil && m.sent != "":
		status = "Working; your next message waits · Esc stops"
	case m.stop != nil:
		status = "Working · Esc stops"
	}
	bar := lipgloss.NewStyle().Reverse(true).Inline(true).MaxWidth(m.log.width).Render(fmt.Sprintf(" %-*s", m.log.width, tell.Printable(status)))
	view := tea.NewView(m.view.View() + "\n" + bar + "\n" + m.input.View())
	if view.AltScreen, view.Cursor = true, m.input.Cursor(); view.Cursor != nil {
		view.Cursor.Y += m.view.Height() + 1
	}
	return view
}
