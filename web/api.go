package web

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"hearth/brain"
	"hearth/inference"
	"hearth/internal/store"
	"hearth/internal/workspace"
)

// maxUpload bounds a file or a recording, in bytes. page/assets/attach.js holds the same figure.
const maxUpload = 64 << 20

//go:embed openapi.yaml
var openAPI []byte

func (s *server) routeAPI(app *fiber.App) {
	app.Get("/openapi.yaml", func(c *fiber.Ctx) error { return c.Type("txt", "utf-8").Send(openAPI) })
	app.Post("/api/chat", s.postChat)
	app.Get("/api/conversations", answering(s.conversations))
	app.Get("/api/conversations/:id", answering(s.conversation))
	app.Patch("/api/conversations/:id", taking(s.rename))
	app.Delete("/api/conversations/:id", answering(s.deleteConversation))
	app.Get("/api/conversations/:id/events", s.followEvents)
	app.Post("/api/conversations/:id/answer", taking(s.answerAsk))
	app.Post("/api/conversations/:id/stop", answering(s.stopTurn))
	app.Post("/api/conversations/:id/branch", taking(s.branch))
	app.Get("/api/memory", answering(s.memories))
	app.Post("/api/memory", taking(s.remember))
	app.Put("/api/memory/:id", taking(s.editMemory))
	app.Delete("/api/memory/:id", answering(s.forget))
	app.Get("/api/metrics", answering(s.metrics))
	app.Get("/api/requests", answering(s.requests))
	app.Get("/api/files", answering(s.listFolder))
	app.Get("/api/file", s.download)
	app.Post("/api/file", answering(s.upload))
	app.Get("/api/preview", answering(s.preview))
	app.Post("/api/undo", taking(s.undo))
	app.Get("/api/folders", answering(s.folders))
	app.Get("/api/tools", answering(s.tools))
	app.Put("/api/tools/:id", taking(s.permit))
	app.Get("/api/extensions", answering(s.extensions))
	app.Put("/api/trust", taking(s.trust))
	app.Get("/api/rules", answering(s.rules))
	app.Put("/api/rules", taking(s.saveRules))
	app.Get("/api/settings", answering(s.showSettings))
	app.Patch("/api/settings", answering(s.changeSettings))
	app.Post("/api/models", taking(s.addModel))
	app.Delete("/api/models/:id", answering(s.removeModel))
	app.Post("/api/remote", taking(s.connect))
	app.Post("/api/voice/hear", answering(s.hear))
	app.Post("/api/voice/speak", s.speak)
	app.Get("/v1/models", answering(s.listModels))
	app.Post("/v1/chat/completions", s.complete)
	app.Post("/v1/embeddings", taking(s.embed))
}

// allowUploads lifts the limit on a body for the routes that take files.
func allowUploads(header *fasthttp.RequestHeader) fasthttp.RequestConfig {
	if path, _, _ := strings.Cut(string(header.RequestURI()), "?"); path == "/api/file" || path == "/api/voice/hear" {
		return fasthttp.RequestConfig{MaxRequestBodySize: maxUpload}
	}
	return fasthttp.RequestConfig{MaxRequestBodySize: maxMessage}
}

// answering makes a handler of a function whose result is sent as JSON, or as no content if it is nil.
func answering(answer func(*fiber.Ctx) (any, error)) fiber.Handler {
	return func(c *fiber.Ctx) error {
		result, err := answer(c)
		if err != nil {
			return err
		} else if result == nil {
			return c.SendStatus(fiber.StatusNoContent)
		}
		return c.JSON(result)
	}
}

// taking is answering for a function that is given the JSON body.
func taking[Body any](answer func(*fiber.Ctx, Body) (any, error)) fiber.Handler {
	return answering(func(c *fiber.Ctx) (any, error) {
		var body Body
		if err := readBody(c, &body); err != nil {
			return nil, err
		}
		return answer(c, body)
	})
}

// readBody does not unpack a compressed body, which could be of any size.
func readBody(c *fiber.Ctx, body any) error {
	if err := json.Unmarshal(c.BodyRaw(), body); err != nil {
		return fmt.Errorf("the body is not the JSON that /openapi.yaml describes (%w)", err)
	}
	return nil
}

// listed makes an empty list [] and not null.
func listed[T any](list []T, err error) (any, error) { return append([]T{}, list...), err }

func idOf(c *fiber.Ctx) string {
	id, _ := url.PathUnescape(c.Params("id")) // then nothing has that id
	return id
}

// problemBody has the shape of OpenAI's errors.
func problemBody(err error) fiber.Map {
	problem := fiber.Map{"message": err.Error(), "type": "invalid_request_error"}
	if errors.Is(err, inference.ErrWindowFull) {
		problem["code"] = "context_length_exceeded"
	}
	return fiber.Map{"error": problem}
}

// modelError is a failure of the model, and not of the request.
type modelError struct{ error }

func (e modelError) Unwrap() error { return e.error }

func sendError(c *fiber.Ctx, err error) error {
	status := fiber.StatusBadRequest
	_, ofModel := errors.AsType[modelError](err)
	switch known, ok := errors.AsType[*fiber.Error](err); {
	case ok:
		status = known.Code
	case errors.Is(err, errQueueFull):
		status = fiber.StatusTooManyRequests
		c.Set(fiber.HeaderRetryAfter, "5")
	case errors.Is(err, brain.ErrBusy):
		status = fiber.StatusConflict
	case errors.Is(err, store.ErrNoSession), errors.Is(err, fs.ErrNotExist):
		status = fiber.StatusNotFound
	case errors.Is(err, fs.ErrPermission):
		status = fiber.StatusForbidden
	case errors.Is(err, workspace.ErrTooLarge):
		status = fiber.StatusRequestEntityTooLarge
	case errors.Is(err, errClosing), ofModel && !errors.Is(err, inference.ErrWindowFull):
		status = fiber.StatusServiceUnavailable
	}
	if c.Status(status); !strings.HasPrefix(c.Path(), "/api/") && !strings.HasPrefix(c.Path(), "/v1/") {
		return c.SendString(err.Error())
	}
	return c.JSON(problemBody(err))
}

// heartbeat is how often a quiet stream is written to, which is how a client that has left is noticed.
const heartbeat = 2 * time.Second

// sse writes server-sent events.
type sse struct{ *bufio.Writer }

// send writes value after fields, which are whole lines; nil is only a heartbeat.
func (w sse) send(fields string, value any) error {
	data, err := json.Marshal(value)
	if value == nil {
		fmt.Fprint(w, ":\n")
	} else if err == nil {
		fmt.Fprintf(w, "%sdata: %s\n\n", fields, data)
	}
	return errors.Join(err, w.Flush())
}

// stream answers with what write sends. That runs after the handler has returned, and so must not use c.
func stream(c *fiber.Ctx, write func(sse)) error {
	c.Set(fiber.HeaderContentType, "text/event-stream")
	c.Context().SetBodyStreamWriter(func(w *bufio.Writer) { write(sse{w}) })
	return nil
}
