// Package decode is the decode loop: it turns a request into tokens, reuses
// what the backend has already evaluated, samples a reply and streams it.
package decode

import (
	"context"

	"hearth/inference/internal/fit"
	"hearth/inference/internal/format"
)

// Token is an index into a model's vocabulary.
type Token = int32

// Backend is a loaded model with one KV cache. It need not be safe for concurrent use.
type Backend interface {
	Facts() Facts
	// Tokenize adds no BOS. With special off, the text of a control token is ordinary text.
	Tokenize(text string, special bool) []Token
	// Piece returns a token's bytes, which may be part of a character. Control tokens are spelt out.
	Piece(Token) string
	IsControl(Token) bool
	// EndsReply reports whether the token is one of those that end generation.
	EndsReply(Token) bool
	// Eval appends at most Facts.Batch tokens to the cache, and returns the logits
	// after each of the last outputs, which the caller may change and use until the
	// next call. After an error the cache may hold some of the tokens.
	Eval(ctx context.Context, tokens []Token, outputs int) ([][]float32, error)
	// Export appends to buffer the cache's entries for the tokens in [from, to).
	Export(buffer []byte, from, to int) []byte
	// Import appends entries to the cache, which must end where they were cut
	// from, and reports whether it could.
	Import(entries []byte) bool
	// Rewind cuts the cache to its first n tokens and returns how many it kept:
	// n, or 0 for a recurrent model, which can only start again.
	Rewind(n int) int
	// Grammar compiles GBNF whose root rule is "root".
	Grammar(gbnf string) (Grammar, error)
	Close()
}

// MaxBranches is the most replies that are written in one batch.
const MaxBranches = 4

// Brancher is a Backend whose cache, if Sliceable, can hold several continuations.
// They store once what they have in common, and all of them share the window.
type Brancher interface {
	// Branch makes the nth branch hold what the cache does.
	Branch(n int)
	// Step appends each token to its branch, and returns the logits after it, as Eval does.
	Step(ctx context.Context, branches []int, tokens []Token) ([][]float32, error)
	// Prune drops all branches.
	Prune()
}

// Embedder is a Backend that was loaded with Options.Embedder.
type Embedder interface {
	// Embed returns the pooled vector of as much of text as fits the window.
	Embed(text string) ([]float32, error)
}

// Options say how to load a Backend.
type Options struct {
	Path string
	fit.Plan
	// AllOnGPU puts the head on the card with the layers.
	AllOnGPU bool
	// Threads is the number of CPU threads.
	Threads int
	// Embedder loads the model to make vectors.
	Embedder bool
}

// Hardware is what the loaded kernels can use.
type Hardware struct {
	Cards []Card
	// Features are those that the CPU kernels were built with, as ggml names them.
	Features []string
}

// Card is a GPU that the loaded kernels can use.
type Card struct {
	Name string
	// Free is its free memory in bytes.
	Free uint64
}

// Facts describe a Backend.
type Facts struct {
	Window, Batch int
	// BOS must open every prompt if NeedsBOS is set.
	BOS      Token
	NeedsBOS bool
	Template format.Source
	// Sliceable is set if the cache holds each token apart, as Export and speculation need.
	Sliceable bool
}

// Grammar follows a reply through a grammar.
type Grammar interface {
	// Mask sets the logit of each candidate that may not come next to -Inf.
	Mask([]Candidate)
	// Accept moves past a token that Mask allowed.
	Accept(Token)
	Close()
}

// Candidate is a possible next token. It has the layout of llama_token_data.
type Candidate struct {
	Token  Token
	Logit  float32
	Weight float32
}
