package web

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sort"
	"sync"

	"hearth/internal/event"
)

// chat is a session as the page sees it: its log, and the part of a running
// turn that is in no log yet. Nothing is pushed to readers. Each reads from its
// own place at its own pace, so a slow one holds up nobody and misses nothing.
type chat struct {
	session string
	// holders is guarded by chats.mu.
	holders int

	mu sync.Mutex
	// changed is closed and replaced at each change.
	changed chan struct{}
	log     []event.Event
	live    live
	// cancel stops the running turn; it is nil between turns.
	cancel context.CancelFunc
	// result is held back until the turn has let go of the session, so that
	// whoever sees it may send again at once.
	result *event.Event
	// asks holds the way to answer each call that awaits approval.
	asks map[string]chan<- command
}

// live is what the log does not tell of a chat.
type live struct {
	Running bool `json:"running"`
	// Pending is a prompt that has not reached the log: it waits for a model
	// while Running, and otherwise was stopped or refused.
	Pending string `json:"pending,omitempty"`
	// Problem says why the last turn could not start or could not be logged.
	Problem string `json:"problem,omitempty"`
	// Text and Thinking are the reply in the making.
	Text     string `json:"-"`
	Thinking string `json:"thinking,omitempty"`
	// Asking lists the calls that await approval.
	Asking []string `json:"asking,omitempty"`
}

// since returns the events after number seq, the state that follows them, and a
// channel that is closed at the next change.
func (c *chat) since(seq int64) ([]event.Event, live, <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.live
	now.Asking = slices.Sorted(maps.Keys(c.asks))
	first := sort.Search(len(c.log), func(i int) bool { return c.log[i].Seq > seq })
	return slices.Clip(c.log[first:]), now, c.changed
}

// update runs change under the lock and wakes the readers.
func (c *chat) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	close(c.changed)
	c.changed = make(chan struct{})
}

// take adds a stored event to the log unless it is there. The lock is held.
func (c *chat) take(e event.Event) {
	if len(c.log) > 0 && e.Seq <= c.log[len(c.log)-1].Seq {
		return
	}
	c.log = append(c.log, e)
	c.live.Text, c.live.Thinking = "", ""
	if e.Type == event.Prompt && cmp.Or(e.Command, e.Text) == c.live.Pending {
		c.live.Pending = ""
	}
}

// chats holds the chats that a socket or a turn is using.
type chats struct {
	mu   sync.Mutex
	open map[string]*chat
}

// hold returns session's chat, which stays in memory until release is called.
func (cs *chats) hold(session string) (c *chat, release func()) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if c = cs.open[session]; c == nil {
		c = &chat{session: session, changed: make(chan struct{}), asks: map[string]chan<- command{}}
		cs.open[session] = c
	}
	c.holders++
	return c, func() {
		cs.mu.Lock()
		defer cs.mu.Unlock()
		c.holders--
		// A prompt that was never sent exists nowhere else, so it outlasts a reload.
		if _, now, _ := c.since(0); c.holders == 0 && now.Pending == "" {
			delete(cs.open, session)
		}
	}
}

// catchUp reads into c what the store holds of it, which another process may
// have added to.
func (s *server) catchUp(ctx context.Context, c *chat) error {
	before, _, _ := c.since(0)
	stored, err := s.agent().Events(ctx, c.session)
	if err != nil {
		return err
	}
	c.update(func() {
		if !c.live.Running && len(c.log) == len(before) { // the store may have had words erased
			c.log = nil
		}
		for _, e := range stored {
			c.take(e)
		}
	})
	return nil
}
