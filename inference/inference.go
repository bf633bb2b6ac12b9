// Package inference defines what Hearth asks of a language model. Its
// sub-packages supply models: the native engine, a remote server and a script.
package inference

import (
	"context"
	"encoding/json"
	"errors"
	"time"
)

// Model writes the next message of a conversation.
type Model interface {
	// Generate calls stream, which must not be nil, with each piece of the reply
	// as it is made, and returns the whole. Pieces are valid UTF-8 and hold no
	// call syntax. When ctx ends first, the error is ctx.Err() and the Reply
	// holds the text and usage so far, without calls.
	Generate(ctx context.Context, req Request, stream func(Delta)) (Reply, error)
}

// Warmer is a Model that can get ready for a request that is likely to come.
type Warmer interface {
	// Warm loads the model and reads req, until ctx ends or Generate is called.
	Warm(ctx context.Context, req Request) error
}

// Batcher is a Model that writes several replies together faster than one by one.
type Batcher interface {
	// GenerateAll returns a reply to each of reqs, or the first error.
	GenerateAll(ctx context.Context, reqs []Request) ([]Reply, error)
}

// ErrWindowFull is wrapped by the error for a request that leaves the model no
// room to reply.
var ErrWindowFull = errors.New("the conversation does not fit the model's window")

// Request is a conversation to continue.
type Request struct {
	// Messages may open with one System message.
	Messages []Message `json:"messages"`
	// Tools are what the model may call. It is always free not to.
	Tools []Tool `json:"tools,omitempty"`
	// Prefill is put into the model's mouth as the start of its reply, and is
	// not part of the Reply. A model that cannot be prefilled ignores it.
	Prefill string `json:"prefill,omitempty"`
	// Choices, if any, are the only replies allowed. A model that cannot be
	// constrained ignores them.
	Choices []string `json:"choices,omitempty"`
	// Grammar, if set, is GBNF that the reply is held to, as it is to Choices.
	Grammar string `json:"grammar,omitempty"`
	// Stop ends the reply before the first of these strings.
	Stop []string `json:"stop,omitempty"`
	// MaxTokens bounds the reply; zero leaves only the window to bound it.
	MaxTokens int `json:"max_tokens,omitempty"`
	// Unconstrained lets the model write calls that fit no tool.
	Unconstrained bool `json:"unconstrained,omitempty"`
	// Greedy takes the likeliest token in place of the model's own sampling.
	Greedy bool `json:"greedy,omitempty"`
	// Seed makes sampling repeatable; nil draws a fresh one.
	Seed *int64 `json:"seed,omitempty"`
}

// Tool describes a function to the model.
type Tool struct {
	Name string `json:"name"`
	Doc  string `json:"doc"`
	// Schema is the JSON Schema of the arguments. The order of its properties
	// is the order in which the model is shown them.
	Schema json.RawMessage `json:"schema"`
	// Values lists, by argument, the only strings allowed. The model is not
	// shown them, and one that cannot be constrained ignores them.
	Values map[string][]string `json:"values,omitempty"`
	// Late is set for a tool that a message describes, so that it need not
	// change the start of the prompt.
	Late bool `json:"late,omitempty"`
}

// Role says who a Message is from.
type Role string

// The roles of a conversation.
const (
	System     Role = "system"
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// Message is one entry of a conversation. An Assistant message with Calls is
// followed by one ToolResult message for each, in order.
type Message struct {
	Role  Role   `json:"role"`
	Text  string `json:"text,omitempty"`
	Calls []Call `json:"calls,omitempty"`
	// CallID names the Call that a ToolResult message answers.
	CallID string `json:"call_id,omitempty"`
}

// Call is the model's request to run a tool.
type Call struct {
	// ID is unique in its conversation. A Model may leave it for its caller to set.
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
	// Args is valid JSON, but need not match the tool's schema.
	Args json.RawMessage `json:"args"`
}

// Delta is a piece of a reply in the making.
type Delta struct {
	Text     string `json:"text,omitempty"`
	Thinking string `json:"thinking,omitempty"`
}

// Finish says why a reply ended.
type Finish string

// The ways in which a reply ends.
const (
	// Complete: the model ended its message.
	Complete Finish = "complete"
	// CutOff: MaxTokens or the window was reached.
	CutOff Finish = "cut_off"
	// BadCall: the model began a call that cannot be read.
	BadCall Finish = "bad_call"
	// GaveUp: Text explains why the job cannot be done.
	GaveUp Finish = "gave_up"
)

// Reply is a model's whole message. Calls holds whole calls only, never one
// that was cut off.
type Reply struct {
	Text     string `json:"text,omitempty"`
	Thinking string `json:"thinking,omitempty"`
	Calls    []Call `json:"calls,omitempty"`
	Finish   Finish `json:"finish,omitempty"`
	Usage    Usage  `json:"usage"`
	// Writing is the time from the first token to the last, if the model knows it.
	Writing time.Duration `json:"writing,omitempty"`
}

// Usage counts tokens.
type Usage struct {
	PromptTokens int `json:"prompt_tokens"`
	// CachedTokens are those of PromptTokens that did not need evaluating.
	CachedTokens int `json:"cached_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// Add counts other into u.
func (u *Usage) Add(other Usage) {
	u.PromptTokens += other.PromptTokens
	u.CachedTokens += other.CachedTokens
	u.OutputTokens += other.OutputTokens
}

// Sampling says how tokens are drawn. A zero field turns its step off, so the
// zero value is greedy.
type Sampling struct {
	Temperature float32 `json:"temperature,omitempty" yaml:"temperature,omitempty"`
	TopK        int     `json:"top_k,omitempty" yaml:"top_k,omitempty"`
	TopP        float32 `json:"top_p,omitempty" yaml:"top_p,omitempty"`
	MinP        float32 `json:"min_p,omitempty" yaml:"min_p,omitempty"`
	// RepeatPenalty above 1 makes recent tokens of the reply less likely.
	RepeatPenalty float32 `json:"repeat_penalty,omitempty" yaml:"repeat_penalty,omitempty"`
}

// Info describes a model that is ready to use.
type Info struct {
	// Name is a catalogue id, a file's name or a remote server's model name.
	Name string `json:"name"`
	// Source tells apart models that have the same Name.
	Source string `json:"-"`
	// Window is the context size in tokens.
	Window int `json:"window"`
	// Device says in words where the model runs, such as "CPU, 8 threads, AVX2 FMA".
	Device string `json:"device"`
	// Remote is set when prompts are sent to another program.
	Remote bool `json:"remote,omitempty"`
	// Small is set for a model of the size that Hearth itself runs, which needs more help than a server's may.
	Small bool `json:"-"`
	// Guided is set for a model too weak to lead a job, which the program leads instead.
	Guided bool `json:"guided,omitempty"`
	// EnglishOnly is set for one that writes no other language.
	EnglishOnly bool `json:"-"`
	// Warning is something that the user should know, such as a build without vector instructions.
	Warning string `json:"warning,omitempty"`
}
