# The models that Hearth knows, in order of preference. A file of the same name
# in HEARTH_HOME adds to this one and overrides it; docs/models.md has the keys.
#
# memory_mib is calculated: the file, an f16 cache for the window, and 300 MiB.

qwen3:
  name: Qwen3 4B
  licence: Apache-2.0
  repo: unsloth/Qwen3-4B-Instruct-2507-GGUF
  file: Qwen3-4B-Instruct-2507-Q4_K_M.gguf
  bytes: 2497281120
  memory_mib: 3850
  window: 8192
  sampling: {temperature: 0.7, top_k: 20, top_p: 0.8}
  match: {name: Qwen3 4B Instruct}

llama:
  name: Llama 3.2 3B
  licence: Llama 3.2 Community
  repo: bartowski/Llama-3.2-3B-Instruct-GGUF
  file: Llama-3.2-3B-Instruct-Q4_K_M.gguf
  bytes: 2019377696
  memory_mib: 3150
  window: 8192
  sampling: {temperature: 0.6, top_p: 0.9}
  match: {name: Llama 3.2 3B Instruct}
  button: true

qwen:
  name: Qwen2.5 3B
  licence: Qwen Research (non-commercial)
  repo: Qwen/Qwen2.5-3B-Instruct-GGUF
  file: qwen2.5-3b-instruct-q4_k_m.gguf
  bytes: 2104932768
  memory_mib: 2600
  window: 8192
  sampling: {temperature: 0.7, top_k: 20, top_p: 0.8, repeat_penalty: 1.05}
  match: {name: Qwen2.5 3B Instruct}
  button: true

hermes:
  name: Hermes 3 8B
  licence: Llama 3 Community
  repo: NousResearch/Hermes-3-Llama-3.1-8B-GGUF
  file: Hermes-3-Llama-3.1-8B.Q4_K_M.gguf
  bytes: 4920733824
  memory_mib: 6050
  window: 8192
  sampling: {temperature: 0.8, repeat_penalty: 1.1}
  match: {name: Hermes 3 Llama 3.1 8B}
  button: true

smol3:
  name: SmolLM3 3B
  licence: Apache-2.0
  repo: HuggingFaceTB/SmolLM3-3B
  commit: fcdab600285a1a9288ed2b08a38e2499bb9cca79
  quantisation: Q4_K_M
  bytes: 6167502172
  memory_mib: 2750
  window: 8192
  sampling: {temperature: 0.6, top_p: 0.95}
  match: {name: SmolLM3}
  guided: true

small:
  name: SmolLM2 1.7B
  licence: Apache-2.0
  repo: HuggingFaceTB/SmolLM2-1.7B-Instruct
  commit: 31b70e2e869a7173562077fd711b654946d38674
  quantisation: Q4_K_M
  bytes: 3424887967
  memory_mib: 2850
  window: 8192
  sampling: {temperature: 0.2, top_p: 0.9}
  match: {name: SmolLM2, tokenizer: smollm}
  guided: true
  english_only: true

test:
  name: SmolLM2 135M
  licence: Apache-2.0
  repo: HuggingFaceTB/SmolLM2-135M-Instruct
  commit: 12fd25f77366fa6b3b4b768ec3050bf629380bac
  quantisation: Q8_0
  bytes: 271170520
  memory_mib: 650
  window: 8192
  sampling: {temperature: 0.2, top_p: 0.9}
  guided: true
  english_only: true
  manual: true

embedder:
  name: Multilingual MiniLM L12
  licence: Apache-2.0
  repo: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  commit: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
  quantisation: F16
  bytes: 479724947
  memory_mib: 550
  window: 512
  embedder: true
