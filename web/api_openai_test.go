package web

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/openai/openai-go" // v1, as later ones take minutes to compile
	"github.com/openai/openai-go/option"

	"hearth/inference"
	"hearth/inference/scripted"
)

func (h *hearth) openAI() *openai.Client {
	return new(openai.NewClient(option.WithBaseURL("http://"+h.address+"/v1"), option.WithAPIKey(token), option.WithMaxRetries(0)))
}

// bothWays gets a completion whole, and then streamed.
func (h *hearth) bothWays(params openai.ChatCompletionNewParams) []openai.ChatCompletion {
	whole := must(h.openAI().Chat.Completions.New(h.t.Context(), params))
	var streamed openai.ChatCompletionAccumulator
	params.StreamOptions.IncludeUsage = openai.Bool(true)
	stream := h.openAI().Chat.Completions.NewStreaming(h.t.Context(), params)
	for stream.Next() {
		streamed.AddChunk(stream.Current())
	}
	must(0, stream.Err())
	return []openai.ChatCompletion{*whole, streamed.ChatCompletion}
}

func TestTheBareModelCallsTheClientsTools(t *testing.T) {
	reply := scripted.Reply(inference.Reply{Text: "Let me see.", Usage: inference.Usage{PromptTokens: 5, OutputTokens: 2}, Calls: []inference.Call{
		{Name: "weather", Args: []byte(`{"city":"Huế"}`)}, {Name: "weather", Args: []byte(`{"city":"Омск"}`)},
	}})
	h := start(t, reply, reply, scripted.Say("Rain."))
	params := openai.ChatCompletionNewParams{
		Model: "any", Temperature: openai.Float(0), Messages: []openai.ChatCompletionMessageParamUnion{openai.DeveloperMessage("Be brief."), openai.UserMessage("Weather?")},
		Tools: []openai.ChatCompletionToolParam{{Function: openai.FunctionDefinitionParam{Name: "weather"}}},
	}
	var message openai.ChatCompletionMessage
	for _, got := range h.bothWays(params) {
		message = got.Choices[0].Message
		if len(message.ToolCalls) != 2 || message.ToolCalls[1].Function.Arguments != `{"city":"Омск"}` || message.Content != "Let me see." ||
			got.Choices[0].FinishReason != "tool_calls" || got.Usage.TotalTokens != 7 {
			t.Fatalf("got %+v", got)
		}
	}
	params.Messages = append(params.Messages, message.ToParam(), openai.ToolMessage("wet", message.ToolCalls[0].ID))
	must(h.openAI().Chat.Completions.New(t.Context(), params))
	if req := h.script.Requests()[2]; !req.Greedy || len(req.Tools) != 1 || req.Messages[0].Text != "Be brief." || len(req.Messages[2].Calls) != 2 || req.Messages[3].Text != "wet" {
		t.Errorf("the model was asked %+v", req)
	}
}

func TestTheModelHearthIsTheAgent(t *testing.T) {
	h := start(t, write("a.txt", "Lan"), scripted.Say("Saved it."), scripted.Say("Saved it."), write("a.txt", "Lan"), scripted.Say("Saved it."))
	for _, got := range h.bothWays(openai.ChatCompletionNewParams{Model: "hearth", Messages: []openai.ChatCompletionMessageParamUnion{
		openai.SystemMessage("Be brief."), openai.UserMessage("Who called?"), openai.AssistantMessage("Lan."), openai.UserMessage("Write that to a.txt"),
	}}) {
		if message := got.Choices[0].Message; message.Content != "Saved it." || len(message.ToolCalls) > 0 || h.parts.File("a.txt") != "Lan" {
			t.Errorf("got %+v", message)
		}
	}
}

func TestModelsEmbeddingsAndErrorsAreOpenAIs(t *testing.T) {
	h := start(t, scripted.Fail(inference.ErrWindowFull), scripted.Fail(errors.New("the engine died")))
	if list := must(h.openAI().Models.List(t.Context())).Data; len(list) != 2 || list[0].ID != "hearth" || list[1].ID != "scripted" {
		t.Errorf("got %+v", list)
	}
	vectors := must(h.openAI().Embeddings.New(t.Context(), openai.EmbeddingNewParams{Input: openai.EmbeddingNewParamsInputUnion{OfArrayOfStrings: []string{"a", "abc"}}}))
	if !slices.Equal(vectors.Data[1].Embedding, []float64{3, 0.5}) {
		t.Errorf("got %+v", vectors.Data)
	}
	h.api("POST /v1/embeddings", `{"input": "a", "encoding_format": "base64"}`, 200, `"AACAPwAAAD8="`)

	params := openai.ChatCompletionNewParams{Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage("hi")}}
	_, err := h.openAI().Chat.Completions.New(t.Context(), params)
	if refusal, ok := errors.AsType[*openai.Error](err); !ok || refusal.StatusCode != 400 || refusal.Code != "context_length_exceeded" {
		t.Errorf("got %v", err)
	}
	stream := h.openAI().Chat.Completions.NewStreaming(t.Context(), params)
	if stream.Next() || stream.Err() == nil || !strings.Contains(stream.Err().Error(), "the engine died") {
		t.Errorf("got %v", stream.Err())
	}
}
