// Package provider knows the usual model servers by name, and where their keys are kept.
package provider

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/zalando/go-keyring"

	"hearth/inference"
	"hearth/inference/anthropic"
	"hearth/inference/remote"
)

// Provider is a kind of server.
type Provider struct {
	Name, URL string
	// Variable holds its key in the environment. One that has it is a paid service.
	Variable string
}

// All lists them.
var All = []Provider{
	{"ollama", "http://localhost:11434", ""},
	{"lmstudio", "http://localhost:1234", ""},
	{"llama-server", "http://localhost:8080", ""},
	{"vllm", "http://localhost:8000", ""},
	{"anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY"},
	{"deepseek", "https://api.deepseek.com", "DEEPSEEK_API_KEY"},
	{"groq", "https://api.groq.com/openai/v1", "GROQ_API_KEY"},
	{"mistral", "https://api.mistral.ai/v1", "MISTRAL_API_KEY"},
	{"openai", "https://api.openai.com/v1", "OPENAI_API_KEY"},
	{"openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
	{"together", "https://api.together.xyz/v1", "TOGETHER_API_KEY"},
}

// Named returns a provider, whatever the letter case of name.
func Named(name string) (Provider, error) {
	if i := slices.IndexFunc(All, func(p Provider) bool { return strings.EqualFold(p.Name, strings.TrimSpace(name)) }); i >= 0 {
		return All[i], nil
	}
	return Provider{}, fmt.Errorf("there is no provider %q; `hearth providers` lists them", name)
}

const service = "hearth"

// Key returns the provider's key, and where it was found.
func (p Provider) Key() (key, place string) {
	if key := os.Getenv(p.Variable); key != "" {
		return key, p.Variable
	}
	if p.Variable != "" {
		if key, err := keyring.Get(service, p.Name); err == nil {
			return key, "the keyring"
		}
	}
	if key = os.Getenv("HEARTH_API_KEY"); key == "" {
		return "", ""
	}
	return key, "HEARTH_API_KEY"
}

// Keep puts a key in the system's keyring, or if it is empty takes one out.
func (p Provider) Keep(key string) (err error) {
	if p.Variable == "" {
		return fmt.Errorf("%s needs no key unless you gave it one; put that in HEARTH_API_KEY", p.Name)
	}
	if key == "" {
		err = keyring.Delete(service, p.Name)
	} else {
		err = keyring.Set(service, p.Name, key)
	}
	if err != nil {
		return fmt.Errorf("the system's keyring refused (%w); set %s instead", err, p.Variable)
	}
	return nil
}

// Model is a model on a server.
type Model interface {
	inference.Model
	Info() inference.Info
}

// Connect reaches a model at the address in config, which may be a provider's name or a list with commas,
// or at that of the provider named.
func Connect(ctx context.Context, name string, config remote.Config) (_ Model, err error) {
	p, unknown := Named(config.BaseURL)
	if unknown == nil {
		config.BaseURL = ""
	} else if name != "" {
		if p, err = Named(name); err != nil {
			return nil, err
		}
	}
	config.BaseURL = cmp.Or(config.BaseURL, p.URL)
	switch config.APIKey, _ = p.Key(); {
	case p.Variable != "" && config.APIKey == "":
		return nil, fmt.Errorf("%s needs a key; set %s, or run `hearth providers key %[1]s`", p.Name, p.Variable)
	case p.Variable != "" && config.Model == "":
		return nil, fmt.Errorf("%s has many models, at many prices; name one with --model", p.Name)
	case p.Name == "anthropic":
		return anthropic.New(config), nil
	}
	var model Model
	if urls := strings.Split(config.BaseURL, ","); len(urls) > 1 {
		model, err = remote.ConnectPool(ctx, urls, config)
	} else {
		model, err = remote.Connect(ctx, config)
	}
	if err != nil {
		return nil, err
	}
	return model, nil
}
