package web

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gofiber/fiber/v2"

	"hearth/guard"
	"hearth/inference/catalog"
	"hearth/internal/store"
	"hearth/internal/workspace"
	"hearth/tools"
)

func (s *server) tools(*fiber.Ctx) (any, error) {
	saved, err := s.parts().Store.Permissions(s.ctx)
	all, unlisted := s.agent().Tools(s.ctx)
	var list []fiber.Map
	for _, tool := range all {
		list = append(list, fiber.Map{"name": tool.Name(), "doc": tool.Doc(), "rule": saved[tool.Name()]})
	}
	return listed(list, cmp.Or(err, unlisted))
}

func (s *server) permit(c *fiber.Ctx, body struct{ Rule guard.Permission }) (any, error) {
	if all, err := s.agent().Tools(s.ctx); err != nil {
		return nil, err
	} else if !slices.ContainsFunc(all, func(t tools.Tool) bool { return t.Name() == idOf(c) }) {
		return nil, fiber.NewError(fiber.StatusNotFound, "there is no such tool")
	}
	if rules := []guard.Permission{"", guard.Allowed, guard.AskFirst, guard.AlwaysAsk, guard.Denied}; !slices.Contains(rules, body.Rule) {
		return nil, fmt.Errorf("the rule must be one of %q", rules)
	}
	return nil, s.parts().Store.SetPermission(s.ctx, idOf(c), string(body.Rule))
}

func (s *server) rules(*fiber.Ctx) (any, error) {
	text, err := s.agent().Rules(s.ctx)
	return fiber.Map{"file": s.agent().RulesFile(), "text": text}, err
}

func (s *server) saveRules(_ *fiber.Ctx, body struct{ Text *string }) (any, error) {
	if body.Text == nil {
		return nil, errors.New("give the rules as text")
	}
	ws, file := s.parts().Workspace, workspace.Path(s.agent().RulesFile())
	return nil, ws.Write(workspace.Grant(s.ctx, file), file, []byte(*body.Text))
}

func (s *server) showSettings(*fiber.Ctx) (any, error) {
	settings := s.settings()
	settings.Workspace = s.parts().Workspace.Dir()
	return struct {
		store.Settings
		Machine string `json:"machine"`
	}{settings, s.Machine()}, nil
}

// changeSettings changes the fields that the body has. Running turns keep the agent that they began with.
func (s *server) changeSettings(c *fiber.Ctx) (any, error) {
	return nil, s.amend(func(settings *store.Settings) error {
		if err := readBody(c, settings); err != nil {
			return err
		}
		if settings.Window != 0 && settings.Window < 1024 {
			return errors.New("a window under 1024 tokens leaves no room to work")
		}
		return nil
	})
}

// amend makes a change to the settings in force, and to the saved ones, which lack what flags have set.
func (s *server) amend(change func(*store.Settings) error) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var saved store.Settings
	now, agent, db := s.Settings, s.Agent, s.Agent.Parts().Store
	if err := cmp.Or(db.Load(s.ctx, store.PageSettings, &saved), change(&now), change(&saved)); err != nil {
		return err
	}
	if now.Workspace != s.Settings.Workspace || now.Offline != s.Settings.Offline || now.SearchURL != s.Settings.SearchURL {
		if agent, err = s.Reopen(now); err != nil {
			return err
		}
	}
	if err = db.Save(s.ctx, store.PageSettings, saved); err == nil {
		if left := s.Agent; left != agent {
			go left.Parts().Extensions.Close() // a turn that it still runs would start them again
		}
		s.Settings, s.Agent = now, agent
	}
	return err
}

// keepModel has the next start use the model that is now in use.
func (s *server) keepModel(address, model string) error {
	return s.amend(func(settings *store.Settings) error {
		settings.BaseURL, settings.Model = address, model
		return nil
	})
}

func (s *server) useModel(id string) error {
	if err := s.Models.Use(s.ctx, id); err != nil {
		return err
	}
	return s.keepModel("", id)
}

func (s *server) connect(_ *fiber.Ctx, body struct{ URL, Model string }) (any, error) {
	if body.URL == "" {
		return nil, errors.New("give the server's address, such as http://localhost:11434")
	}
	if err := s.Connect(s.ctx, store.Settings{BaseURL: body.URL, Model: body.Model}); err != nil {
		return nil, err
	}
	return nil, s.keepModel(body.URL, body.Model)
}

func (s *server) addModel(_ *fiber.Ctx, body struct{ Source string }) (any, error) {
	var added catalog.Entry
	err := s.Models.Edit(func(c *catalog.Catalog) (err error) {
		added, err = c.Add(s.ctx, catalog.Addition{Source: body.Source})
		return err
	})
	return fiber.Map{"id": added.ID}, err
}

func (s *server) removeModel(c *fiber.Ctx) (any, error) {
	id := idOf(c)
	if state, _ := s.Models.Watch(); state.Current != nil && !state.Current.Remote && state.Current.Name == id {
		return nil, errors.New("that model is in use; switch to another first")
	}
	return nil, s.Models.Edit(func(c *catalog.Catalog) error {
		_, err := c.Remove(s.ctx, id)
		return err
	})
}
