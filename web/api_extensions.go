package web

import (
	"github.com/gofiber/fiber/v2"

	"hearth/internal/extend"
)

func (s *server) extensions(*fiber.Ctx) (any, error) {
	set, texts := s.parts().Extensions, []string{}
	items, problems := set.List(s.ctx)
	for _, problem := range problems {
		texts = append(texts, problem.Error())
	}
	return fiber.Map{"items": append([]extend.Item{}, items...), "problems": texts, "workspace": set.Offer(s.ctx)}, nil
}

func (s *server) trust(_ *fiber.Ctx, body struct{ Digest string }) (any, error) {
	return nil, s.parts().Extensions.Trust(s.ctx, body.Digest)
}
