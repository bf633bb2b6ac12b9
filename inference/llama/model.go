package llama

/*
#include <stdlib.h>
#include "api.h"

static bool is_set(void *flag) { return __atomic_load_n((int32_t *)flag, __ATOMIC_RELAXED); }

static void abort_on(struct llama_context *context, int32_t *flag) { llama_set_abort_callback(context, is_set, flag); }
*/
import "C"

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"

	"hearth/inference/internal/decode"
)

const statusAborted = 2 // of llama_decode

// model implements decode.Backend.
type model struct {
	vocabulary
	weights *C.struct_llama_model
	context *C.struct_llama_context
	abort   *atomic.Int32 // in C memory; ggml polls it between the nodes of a graph
	facts   decode.Facts
}

// Open loads a model.
func Open(options decode.Options) (decode.Backend, error) { return open(options, false) }

// open with vocabularyOnly reads no weights, and gives a Backend that cannot Eval.
func open(options decode.Options, vocabularyOnly bool) (decode.Backend, error) {
	begin()
	weights := C.llama_model_default_params()
	weights.vocab_only, weights.n_gpu_layers = C.bool(vocabularyOnly), C.int32_t(options.GPULayers)
	if options.AllOnGPU {
		weights.n_gpu_layers++ // llama.cpp counts the head as one
	}
	weights.use_mmap = C.bool(options.AllOnGPU) // on the CPU, repacked weights would be in memory twice
	m := &model{weights: C.llama_model_load_from_file(cString(options.Path), weights)}
	if m.weights == nil {
		return nil, fmt.Errorf("%w; choose another model", failure("llama.cpp cannot read it"))
	}
	sliceable := !options.Embedder && !bool(C.llama_model_is_recurrent(m.weights) || C.llama_model_is_hybrid(m.weights)) && C.llama_model_n_swa(m.weights) == 0
	if m.context = C.llama_init_from_model(m.weights, contextParams(options, sliceable)); m.context == nil {
		C.llama_model_free(m.weights)
		return nil, fmt.Errorf("%w; try a smaller --ctx or a smaller model", failure(fmt.Sprintf("there is no room for a window of %d tokens", options.Window)))
	}
	m.abort = (*atomic.Int32)(C.calloc(1, C.sizeof_int32_t))
	C.abort_on(m.context, (*C.int32_t)(unsafe.Pointer(m.abort)))

	m.vocabulary = vocabulary{C.llama_model_get_vocab(m.weights)}
	m.facts = m.describe(m.weights)
	m.facts.Window, m.facts.Batch, m.facts.Sliceable = options.Window, options.Batch, sliceable
	return m, nil
}

func contextParams(options decode.Options, sliceable bool) C.struct_llama_context_params {
	params := C.llama_context_default_params()
	params.n_ctx = C.uint32_t(options.Window)
	params.embeddings = C.bool(options.Embedder)
	params.n_batch, params.n_ubatch = C.uint32_t(options.Batch), C.uint32_t(options.Batch)
	params.n_threads, params.n_threads_batch = C.int32_t(options.Threads), C.int32_t(options.Threads)
	params.op_offload = options.GPULayers > 0
	if !options.Flash {
		params.flash_attn_type = C.LLAMA_FLASH_ATTN_TYPE_DISABLED
	}
	if options.Q8 {
		params.type_k, params.type_v = C.GGML_TYPE_Q8_0, C.GGML_TYPE_Q8_0
	}
	if sliceable {
		params.n_seq_max, params.kv_unified = firstBranch+decode.MaxBranches, true
	}
	return params
}

func (m *model) Facts() decode.Facts { return m.facts }

func (m *model) Eval(ctx context.Context, tokens []decode.Token, outputs int) ([][]float32, error) {
	return m.decode(ctx, tokens, outputs, C.struct_llama_batch{})
}

// decode completes batch with tokens, which go to the first sequence unless it names others.
func (m *model) decode(ctx context.Context, tokens []decode.Token, outputs int, batch C.struct_llama_batch) ([][]float32, error) {
	begin()
	m.abort.Store(0)
	raised := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		m.abort.Store(1)
		close(raised)
	})
	first := len(tokens) - outputs
	wanted := append(make([]C.int8_t, first), slices.Repeat([]C.int8_t{1}, outputs)...)
	// With no positions given, the tokens follow those in the cache.
	batch.n_tokens, batch.token, batch.logits = C.int32_t(len(tokens)), (*C.int32_t)(&tokens[0]), &wanted[0]
	status := C.llama_decode(m.context, batch)
	if !stop() {
		<-raised // so that the flag cannot hit the next batch, or freed memory
	}
	if status == statusAborted {
		return nil, ctx.Err()
	}
	if status != 0 {
		return nil, failure(fmt.Sprintf("llama.cpp failed to evaluate the prompt, with status %d", status))
	}
	logits := make([][]float32, outputs)
	for i := range logits {
		logits[i] = unsafe.Slice((*float32)(C.llama_get_logits_ith(m.context, C.int32_t(first+i))), C.llama_vocab_n_tokens(m.vocab))
	}
	return logits, nil
}

func (m *model) Close() {
	C.llama_free(m.context)
	C.llama_model_free(m.weights)
	C.free(unsafe.Pointer(m.abort))
}
