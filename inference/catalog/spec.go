package catalog

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"hearth/inference"
	"hearth/inference/internal/gguf"
)

// spec is one entry of a models.yaml; docs/models.md describes the keys.
type spec struct {
	id      string
	Name    string `yaml:"name,omitempty"`
	Licence string `yaml:"licence,omitempty"`
	source  `yaml:",inline"`
	Memory  uint64 `yaml:"memory_mib,omitempty"`
	Window  int    `yaml:"window,omitempty"`
	// Sampling and Guided are nil where the file's header is to decide.
	Sampling    *inference.Sampling `yaml:"sampling,omitempty"`
	Guided      *bool               `yaml:"guided,omitempty"`
	EnglishOnly bool                `yaml:"english_only,omitempty"`
	Button      bool                `yaml:"button,omitempty"`
	Embedder    bool                `yaml:"embedder,omitempty"`
	Manual      bool                `yaml:"manual,omitempty"`
	Match       match               `yaml:"match,omitempty"`
}

// source says where a model's weights come from.
type source struct {
	Path         string `yaml:"path,omitempty"`
	Repo         string `yaml:"repo,omitempty"`
	Commit       string `yaml:"commit,omitempty"`
	File         string `yaml:"file,omitempty"`
	Quantisation string `yaml:"quantisation,omitempty"`
	Bytes        int64  `yaml:"bytes,omitempty"`
}

// unquantised is the kind that keeps the publisher's 16-bit weights.
const unquantised = "F16"

// shrinkage bounds the size of each kind against that of the unquantised file.
var shrinkage = map[string]float64{"Q4_K_M": 0.42, "Q8_0": 0.55, unquantised: 0}

func (s source) kind() string { return cmp.Or(strings.ToUpper(s.Quantisation), "Q4_K_M") }

// version goes into the file's name, so that an id which is given another source
// never runs the old weights.
func (s source) version() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{s.Repo, s.Commit, s.File, s.kind()}))
	return fmt.Sprintf("%x", sum[:4])
}

// match recognises a copy of a model by either of two facts in its header.
type match struct {
	Name      string `yaml:"name,omitempty"`
	Tokenizer string `yaml:"tokenizer,omitempty"`
}

func (m match) holds(h gguf.Header) bool {
	return m.Name != "" && strings.Contains(squash(h.Name), squash(m.Name)) ||
		m.Tokenizer != "" && m.Tokenizer == h.Tokenizer
}

// squash drops the letter case and punctuation in which publishers differ.
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

var (
	// An id is part of a file's name.
	validID   = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN._-]*$`)
	validRepo = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)
)

func (s spec) validate() error {
	_, knownKind := shrinkage[s.kind()]
	switch {
	case !validID.MatchString(s.id) || utf8.RuneCountInString(s.id) > 64:
		return errors.New("an id is up to 64 letters, digits, dots, hyphens and underscores")
	case (s.Path == "") == (s.Repo == ""):
		return errors.New("it needs either a path or a repo")
	case s.Repo != "" && !validRepo.MatchString(s.Repo):
		return errors.New("its repo must be written OWNER/NAME")
	case s.File != "" && (!fs.ValidPath(s.File) || !isGGUF(s.File)):
		return errors.New("its file must be a .gguf inside the repo")
	case splitPart.MatchString(s.File):
		return errors.New("its file is one part of a split model, and Hearth downloads only whole ones")
	case !knownKind:
		return errors.New("its quantisation must be Q4_K_M, Q8_0 or F16")
	case s.Window < 0:
		return errors.New("its window must be positive")
	}
	return nil
}

func index(specs []spec, id string) int {
	return slices.IndexFunc(specs, func(s spec) bool { return strings.EqualFold(s.id, id) })
}

func find(specs []spec, id string) (spec, bool) {
	if i := index(specs, id); i >= 0 {
		return specs[i], true
	}
	return spec{}, false
}

// overlay returns base with the entries of a models.yaml added or, key by key,
// laid over those with the same id. Its error names the line.
func overlay(base []spec, text []byte) ([]spec, error) {
	pairs, err := parse(text)
	if err != nil {
		return nil, err
	}
	specs := slices.Clone(base)
	for pair := range slices.Chunk(pairs, 2) {
		id := strings.ToLower(pair[0].Value)
		if index(specs, id) < 0 {
			specs = append(specs, spec{id: id})
		}
		s := &specs[index(specs, id)]
		if err := cmp.Or(s.override(pair[1]), s.validate()); err != nil {
			return nil, fmt.Errorf("line %d: %q cannot be used: %w", pair[0].Line, id, err)
		}
	}
	return specs, nil
}

func (s *spec) override(node *yaml.Node) error {
	var own spec
	if err := node.Decode(&own); err != nil {
		return err
	}
	if own.Path != "" || own.Repo != "" {
		s.source = source{} // the old commit and file mean nothing elsewhere
	}
	// Decoding writes through pointers, which the built-in entry shares.
	if s.Sampling != nil {
		s.Sampling = new(*s.Sampling)
	}
	if s.Guided != nil {
		s.Guided = new(*s.Guided)
	}
	return node.Decode(s)
}

var (
	unknownKey = regexp.MustCompile(`field (.*) not found in type .*`)
	wrongValue = regexp.MustCompile(`cannot unmarshal !!\w+ (.*?) ?into .*`)
)

// parse returns the ids and entries of a models.yaml, alternating.
func parse(text []byte) ([]*yaml.Node, error) {
	strict := yaml.NewDecoder(bytes.NewReader(text))
	strict.KnownFields(true)
	err := strict.Decode(&map[string]spec{})
	if mistyped, ok := errors.AsType[*yaml.TypeError](err); ok {
		cause := unknownKey.ReplaceAllString(mistyped.Errors[0], `there is no key called "$1"`)
		cause = wrongValue.ReplaceAllString(cause, "the value $1 is not of the kind expected there")
		return nil, errors.New(strings.Join(strings.Fields(cause), " "))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	var doc yaml.Node
	if err := yaml.Unmarshal(text, &doc); err != nil || len(doc.Content) == 0 {
		return nil, err
	}
	return doc.Content[0].Content, nil
}
