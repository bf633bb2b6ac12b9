llama:
  name: My Llama
  window: 16384
