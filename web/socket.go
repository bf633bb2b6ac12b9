package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/gofiber/contrib/websocket"

	"hearth/brain"
	"hearth/tools/code"
)

// pace is the least time between two frames of one kind. A reply in the making
// is rendered whole each time, which a fast model must not make costly.
const pace = 40 * time.Millisecond

// socket is one page's connection.
type socket struct {
	*server
	conn *websocket.Conn
	chat *chat

	// writing is held for each write, as concurrent ones panic.
	writing sync.Mutex
	// closed, guarded by writing, is set before conn goes back to its pool, where
	// a late write would reach another client.
	closed bool
}

// serveSocket follows the session that the query names, or a new one, from the
// event after the query's "after".
func (s *server) serveSocket(conn *websocket.Conn) {
	defer conn.Close()
	done := make(chan struct{})
	follow := func() {
		defer close(done)
		chat, release := s.chats.hold(cmp.Or(conn.Query("session"), brain.NewSession()))
		defer release()
		after, _ := strconv.ParseInt(conn.Query("after"), 10, 64) // Without it, from the start.
		(&socket{server: s, conn: conn, chat: chat}).serve(after)
	}
	if s.tasks.start(follow) == nil {
		<-done
	}
}

// serve returns when the connection fails or the server's context ends.
func (k *socket) serve(after int64) {
	ctx, cancel := context.WithCancel(k.ctx)
	defer cancel()
	var parts sync.WaitGroup
	// Whichever part ends first ends the others.
	start := func(part func()) { parts.Go(func() { defer cancel(); part() }) }
	start(func() {
		problem, ws := problemOf(k.catchUp(ctx, k.chat)), k.parts().Workspace
		if k.write(frame{Hello: &hello{Session: k.chat.session, Workspace: ws.Dir(), Sandbox: code.Level(ws).String(), Way: k.way(), Problem: problem}}) != nil {
			return
		}
		start(func() { k.follow(ctx, k.modelFrames()) })
		start(func() { k.follow(ctx, k.chatFrames(after)) })
		if k.board.seen(k.chat.session); k.Home != "" {
			start(func() { k.follow(ctx, k.board.frames) })
		}
		k.obey()
	})
	<-ctx.Done()
	k.conn.Close() // This ends a read or write that is under way.
	parts.Wait()
	k.writing.Lock()
	defer k.writing.Unlock()
	k.closed = true
}

// source returns a frame to send, and a channel that is closed when there is another.
type source func() (frame, <-chan struct{})

func (k *socket) modelFrames() source {
	return func() (frame, <-chan struct{}) {
		state, changed := k.Models.Watch()
		return frame{Models: &state}, changed
	}
}

func (k *socket) chatFrames(after int64) source {
	return func() (frame, <-chan struct{}) {
		events, now, changed := k.chat.since(after)
		if len(events) > 0 {
			after = events[len(events)-1].Seq
		}
		return frame{Chat: newsOf(events, now)}, changed
	}
}

// follow sends next's frames until ctx ends or a write fails.
func (k *socket) follow(ctx context.Context, next source) {
	for {
		f, changed := next()
		if k.write(f) != nil {
			return
		}
		rested := time.After(pace)
		select {
		case <-changed:
			<-rested
		case <-ctx.Done():
			return
		}
	}
}

func (k *socket) write(f frame) error {
	k.writing.Lock()
	defer k.writing.Unlock()
	if k.closed {
		return websocket.ErrCloseSent
	}
	if err := k.conn.SetWriteDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	return k.conn.WriteJSON(f)
}

// obey carries out the page's commands, in order, until a read fails.
func (k *socket) obey() {
	k.conn.SetReadLimit(maxMessage)
	for {
		_, message, err := k.conn.ReadMessage()
		if err != nil {
			return
		}
		var cmd command
		if err := json.Unmarshal(message, &cmd); err != nil {
			k.acknowledge(cmd, fmt.Errorf("the command cannot be read (%w); reload the page", err))
			continue
		}
		k.do(cmd)
	}
}

func (k *socket) do(cmd command) {
	var err error
	switch cmd.Do {
	case "send":
		err = k.send(k.chat.session, cmd)
	case "warm":
		err = k.tasks.start(func() { k.warm(k.chat.session, cmd.Text) })
	case "stop":
		k.chat.stop()
	case "answer":
		err = k.chat.answer(cmd)
	case "use_model":
		// A download outlasts the socket, and its receipt comes at its end.
		if err = k.tasks.start(func() { k.acknowledge(cmd, k.useModel(cmd.Model)) }); err == nil {
			return
		}
	case "cancel_switch":
		k.Models.Cancel()
	default:
		err = fmt.Errorf("Hearth has no command %q; reload the page", cmd.Do)
	}
	k.acknowledge(cmd, err)
}

func (k *socket) acknowledge(cmd command, err error) {
	if errors.Is(err, context.Canceled) {
		err = nil // The user asked for that.
	}
	_ = k.write(frame{Receipt: &receipt{ID: cmd.ID, Problem: problemOf(err)}}) // A page that has gone needs none.
}
