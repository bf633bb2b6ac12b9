package extend

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/viterin/vek/vek32"

	"hearth/internal/extend/skill"
	"hearth/internal/request"
	"hearth/internal/store"
	"hearth/memory"
	"hearth/tools"
)

const (
	// alike is the least similarity of a request and a description that is offered for it.
	alike = 0.4
	// near is how far below the best a further tool may be.
	near     = 0.1
	maxTools = 3
)

// Match returns the one skill and the few tools that a request seems to call for. The user's own come before those of box.
func (s *Set) Match(ctx context.Context, l Loaded, box []tools.Tool, text string) (chosen *skill.Skill, found []tools.Tool) {
	skills := slices.DeleteFunc(slices.Clone(l.Skills), func(s skill.Skill) bool { return s.Manual })
	var names, texts []string
	add := func(name, doc string) {
		names, texts = append(names, name), append(texts, strings.NewReplacer("_", " ", "-", " ").Replace(name)+": "+doc)
	}
	for _, one := range skills {
		add(one.Name, one.Description)
	}
	for _, tool := range l.Own {
		add(tool.Name(), tool.Doc())
	}
	if request.SmallTalk(text) {
		return nil, nil
	}
	text = fmt.Sprintf("%.600s", text)
	typical, _ := examples()
	scores, order, asked := s.meanings.similarities(ctx, text, slices.Concat(texts, typical)), make([]int, len(texts)), request.Telling(text)
	for i := range texts {
		terms := request.Telling(texts[i])
		shared := len(slices.DeleteFunc(slices.Clone(asked), func(term string) bool { return !slices.Contains(terms, term) }))
		if order[i] = i; shared > 1 {
			scores[i] = max(scores[i], 0.8*float32(shared)/float32(min(len(asked), len(terms))))
		}
		if strings.ContainsAny(names[i], "_-") && strings.Contains(text, names[i]) {
			scores[i] = 2
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for _, i := range order {
		switch {
		case scores[i] < max(alike, scores[order[0]]-near):
		case i < len(skills) && chosen == nil:
			chosen = &skills[i]
		case i >= len(skills) && len(found) < maxTools:
			found = append(found, l.Own[i-len(skills)])
		}
	}
	if found == nil && chosen == nil {
		found = ownTools(box, text, s.config.Code.Workspace.Files(ctx), scores[len(texts):])
	}
	return chosen, found
}

// meanings keeps the vectors of descriptions between runs: 200 take seconds to make.
type meanings struct {
	store    *store.Store
	embedder memory.Embedder

	mu    sync.Mutex
	known map[string][]float32
}

// similarities returns the cosine of query with each of texts, or zeros if there is no embedder.
func (m *meanings) similarities(ctx context.Context, query string, texts []string) []float32 {
	const key = "meanings"
	scores := make([]float32, len(texts))
	if m.embedder == nil {
		return scores
	}
	model, err := m.embedder.Name(ctx)
	asked, failure := m.embedder.Embed(ctx, query)
	if err != nil || failure != nil {
		return scores
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil {
		_ = m.store.Load(ctx, key, &m.known) // then they are made again
	}
	used, made := map[string][]float32{}, false
	for i, text := range texts {
		id := fmt.Sprintf("%.8x", sha256.Sum256([]byte(model+text)))
		if used[id] = m.known[id]; len(used[id]) != len(asked) {
			if used[id], err = m.embedder.Embed(ctx, text); err != nil {
				return scores
			}
			made = true
		}
		scores[i] = vek32.Dot(asked, used[id])
	}
	if m.known = used; made {
		_ = m.store.Save(ctx, key, used) // likewise
	}
	return scores
}
