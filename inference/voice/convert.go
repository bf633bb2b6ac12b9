package voice

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x448/float16"
)

// whisper.cpp's file is a header, the mel filters, the vocabulary, and then each
// tensor after its description, under OpenAI's names. The source is one commit
// whose hashes have been checked, so it is trusted to be float32 and well formed.

var openAINames = strings.NewReplacer(
	"model.", "", "layers.", "blocks.", "fc1", "mlp.0", "fc2", "mlp.2", "final_layer_norm", "mlp_ln",
	"self_attn_layer_norm", "attn_ln", "encoder_attn_layer_norm", "cross_attn_ln", "self_attn", "attn", "encoder_attn", "cross_attn",
	"q_proj", "query", "k_proj", "key", "v_proj", "value", "out_proj", "out",
	"encoder.layer_norm", "encoder.ln_post", "decoder.layer_norm", "decoder.ln",
	"embed_positions.weight", "positional_embedding", "embed_tokens", "token_embedding",
)

type tensor struct {
	Shape   []int32
	Offsets [2]int64 `json:"data_offsets"`
}

// writer writes little-endian values; Flush reports the first error.
type writer struct{ *bufio.Writer }

func (w writer) put(values ...any) {
	for _, value := range values {
		_ = binary.Write(w, binary.LittleEndian, value)
	}
}

func convert(dir, dst string) error {
	file, err := os.Create(dst)
	if err != nil {
		return err
	}
	w := writer{bufio.NewWriter(file)}
	return cmp.Or(w.header(dir), w.tensors(filepath.Join(dir, "model.safetensors")), w.Flush(), file.Close())
}

func (w writer) header(dir string) error {
	read := func(name string, value any) error {
		data, err := os.ReadFile(filepath.Join(dir, name))
		return cmp.Or(err, json.Unmarshal(data, value))
	}
	var config map[string]any
	var vocabulary map[string]int
	var features struct {
		Filters [][]float32 `json:"mel_filters"`
	}
	if err := errors.Join(read("config.json", &config), read("vocab.json", &vocabulary), read("preprocessor_config.json", &features)); err != nil {
		return err
	}
	w.put([]byte("lmgg"))
	for key := range strings.FieldsSeq(`vocab_size max_source_positions d_model encoder_attention_heads encoder_layers
		max_target_positions d_model decoder_attention_heads decoder_layers num_mel_bins`) {
		value, _ := config[key].(float64)
		w.put(int32(value))
	}
	const mostlyHalves = 1
	w.put([]int32{mostlyHalves, int32(len(features.Filters)), int32(len(features.Filters[0]))}, slices.Concat(features.Filters...), int32(len(vocabulary)))
	byteOf := spelling()
	for _, token := range slices.SortedFunc(maps.Keys(vocabulary), func(a, b string) int { return vocabulary[a] - vocabulary[b] }) {
		var text []byte
		for _, r := range token {
			text = append(text, byteOf[r])
		}
		w.put(int32(len(text)), text)
	}
	return nil
}

// spelling gives the byte behind each character of a GPT-2 vocabulary, which moves the unprintable ones past 255.
func spelling() map[rune]byte {
	byteOf, moved := map[rune]byte{}, rune(256)
	for b := range rune(256) {
		if b > ' ' && b <= '~' || b > 0xA0 && b != 0xAD {
			byteOf[b] = byte(b)
		} else {
			byteOf[moved], moved = byte(b), moved+1
		}
	}
	return byteOf
}

func (w writer) tensors(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var size int64
	var tensors map[string]tensor
	if err := cmp.Or(binary.Read(file, binary.LittleEndian, &size), json.NewDecoder(io.LimitReader(file, size)).Decode(&tensors)); err != nil {
		return err
	}
	for _, source := range slices.Sorted(maps.Keys(tensors)) {
		if t := tensors[source]; strings.HasPrefix(source, "model.") {
			length := t.Offsets[1] - t.Offsets[0]
			data, err := io.ReadAll(io.NewSectionReader(file, 8+size+t.Offsets[0], length))
			if err != nil || int64(len(data)) != length {
				return cmp.Or(err, io.ErrUnexpectedEOF)
			}
			w.tensor(openAINames.Replace(source), t.Shape, data)
		}
	}
	return nil
}

func (w writer) tensor(name string, shape []int32, data []byte) {
	var halved int32
	if len(shape) > 1 && strings.HasSuffix(name, ".weight") {
		for i := range len(data) / 4 {
			binary.LittleEndian.PutUint16(data[2*i:], float16.Fromfloat32(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))).Bits())
		}
		halved, data = 1, data[:len(data)/2]
	} else if strings.Contains(name, "conv") {
		shape = append(shape, 1)
	}
	slices.Reverse(shape)
	w.put([]int32{int32(len(shape)), int32(len(name)), halved}, shape, []byte(name), data)
}
