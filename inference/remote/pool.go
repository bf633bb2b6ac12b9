package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"hearth/inference"
)

// rest is how long a server that has failed is asked only if the others fail too.
const rest = 30 * time.Second

// Pool is one model on several servers. It is safe for concurrent use.
type Pool struct {
	info inference.Info

	mu      sync.Mutex
	members []*member
}

// member is a server of a Pool, whose lock guards it.
type member struct {
	config Config
	model  *Model // nil until the server has been reached
	busy   int    // requests under way
	failed time.Time
}

// ConnectPool connects to each of urls, with cfg for the rest. One server is enough
// to start, and the others join when they answer. The window is the smallest.
func ConnectPool(ctx context.Context, urls []string, cfg Config) (*Pool, error) {
	p, errs := &Pool{}, make([]error, len(urls))
	var connecting sync.WaitGroup
	for i, url := range urls {
		if _, err := parseBase(url); err != nil {
			return nil, fmt.Errorf("server %d: %w", i+1, err)
		}
		cfg.BaseURL = url
		p.members = append(p.members, &member{config: cfg})
	}
	for i, m := range p.members {
		connecting.Go(func() { _, errs[i] = p.reach(ctx, m) })
	}
	connecting.Wait()

	var sources, warnings []string
	for i, m := range p.members {
		if errs[i] != nil {
			m.failed, warnings = time.Now(), append(warnings, "Left out for now: "+errs[i].Error()+".")
			continue
		}
		info := m.model.Info()
		if sources = append(sources, info.Source); p.info.Name != "" && info.Name != p.info.Name {
			return nil, fmt.Errorf("%s has %s, but %s has %s; name the model that they share with --model", sources[0], p.info.Name, info.Source, info.Name)
		}
		if p.info.Name == "" || info.Window < p.info.Window {
			p.info = info
		}
	}
	if sources == nil {
		return nil, errors.Join(errs...)
	}
	for _, m := range p.members {
		m.config.Model = p.info.Name
	}
	p.info.Source, p.info.Warning = strings.Join(sources, ", "), strings.TrimSpace(p.info.Warning+" "+strings.Join(warnings, " "))
	p.info.Device = "the servers at " + p.info.Source
	// So that several programs with one list do not all begin with its first.
	rand.Shuffle(len(p.members), func(i, j int) { p.members[i], p.members[j] = p.members[j], p.members[i] })
	return p, nil
}

// Info describes the model.
func (p *Pool) Info() inference.Info { return p.info }

// Generate implements [inference.Model]. A request that a server fails goes to the next. If part of
// its reply was streamed, the new one is not, since the two would read as one.
func (p *Pool) Generate(ctx context.Context, req inference.Request, stream func(inference.Delta)) (reply inference.Reply, err error) {
	var tried []*member
	var errs []error
	for streamed := false; len(tried) < len(p.members); {
		m, silent := p.take(tried), streamed
		var model *Model
		if model, err = p.reach(ctx, m); err == nil {
			reply, err = model.Generate(ctx, req, func(d inference.Delta) {
				if streamed = true; !silent {
					stream(d)
				}
			})
		}
		settled := err == nil || ctx.Err() != nil || errors.Is(err, inference.ErrWindowFull)
		if p.release(m, settled); settled {
			return reply, err
		}
		tried, errs = append(tried, m), append(errs, err)
	}
	return reply, fmt.Errorf("every server failed: %w", errors.Join(errs...))
}

// take returns the least busy of the servers that are well. Among equals it is always the
// same one, so a conversation goes back to the server that has its prompt cached.
func (p *Pool) take(tried []*member) *member {
	p.mu.Lock()
	defer p.mu.Unlock()
	resting := func(m *member) time.Duration { return max(rest-time.Since(m.failed), 0) }
	left := slices.DeleteFunc(slices.Clone(p.members), func(m *member) bool { return slices.Contains(tried, m) })
	m := slices.MinFunc(left, func(a, b *member) int { return cmp.Or(cmp.Compare(resting(a), resting(b)), a.busy-b.busy) })
	m.busy++
	return m
}

// release ends a request. A server that failed it goes last, so that its return takes no conversation from another.
func (p *Pool) release(m *member, well bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if m.busy--; !well {
		i := slices.Index(p.members, m)
		copy(p.members[i:], p.members[i+1:])
		p.members[len(p.members)-1], m.failed = m, time.Now()
	}
}

func (p *Pool) reach(ctx context.Context, m *member) (model *Model, err error) {
	p.mu.Lock()
	model = m.model
	p.mu.Unlock()
	if model == nil {
		if model, err = Connect(ctx, m.config); err == nil {
			p.mu.Lock()
			m.model = model
			p.mu.Unlock()
		}
	}
	return model, err
}
