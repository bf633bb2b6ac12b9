package llama

// #include "api.h"
import "C"

import (
	"context"
	"runtime"

	"hearth/inference/internal/decode"
)

// firstBranch is the sequence of branch 0.
const firstBranch = scratch + 1

var _ decode.Brancher = (*model)(nil)

func (m *model) Branch(n int) {
	C.llama_memory_seq_cp(C.llama_get_memory(m.context), 0, C.int32_t(firstBranch+n), -1, -1)
}

func (m *model) Prune() {
	for n := range decode.MaxBranches {
		C.llama_memory_seq_rm(C.llama_get_memory(m.context), C.int32_t(firstBranch+n), -1, -1)
	}
}

func (m *model) Step(ctx context.Context, branches []int, tokens []decode.Token) ([][]float32, error) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	counts, lists := make([]C.int32_t, len(branches)), make([]*C.int32_t, len(branches))
	for i, n := range branches {
		counts[i], lists[i] = 1, new(C.int32_t(firstBranch+n))
		pinner.Pin(lists[i])
	}
	pinner.Pin(&lists[0])
	return m.decode(ctx, tokens, len(tokens), C.struct_llama_batch{n_seq_id: &counts[0], seq_id: &lists[0]})
}
