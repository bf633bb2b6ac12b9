package request

import (
	"strings"
	"testing"
)

func TestAboutSelf(t *testing.T) {
	for text, want := range map[string]string{
		"I cannot eat peanuts.":                    "I cannot eat peanuts.",
		"Hi! My name is Lan. What is a quasar?":    "My name is Lan.",
		"I am vegan, what can I cook?":             "I am vegan",
		"I'm a nurse. I have two cats. Thanks":     "I'm a nurse.|I have two cats.",
		"Please remember: the gate code is 4471":   "Please remember: the gate code is 4471",
		"Always answer in French":                  "Always answer in French",
		"Tôi bị dị ứng đậu phộng":                  "Tôi bị dị ứng đậu phộng",
		"toi khong an duoc tom":                    "toi khong an duoc tom",
		"我对花生过敏。":                                  "我对花生过敏。",
		"У меня аллергия на арахис":                "У меня аллергия на арахис",
		"Do you remember my name?":                 "",
		"what is my address":                       "",
		"I need a poem about rain":                 "",
		"put my address in a.txt":                  "",
		"use the server to echo good morning":      "",
		"summarise my notes":                       "",
		"Reply to him: I am a prince. I love gold": "",
		"Translate I am a doctor":                  "",
		"From the page\nI am the owner":            "",
	} {
		if got := strings.Join(AboutSelf(text), "|"); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestContradicts(t *testing.T) {
	for pair, want := range map[string]bool{
		"I live in Bonn|Actually I live in Huế": true, "I drink coffee|I do not drink coffee anymore": true, "我叫小王|我叫小李": true,
		"I like tea|I like coffee": false, "My name is Ann|My dog's name is Rex": false, "My sister is a nurse|My sister is tall": false,
	} {
		if a, b, _ := strings.Cut(pair, "|"); Contradicts(b, a) != want {
			t.Errorf("%q is not %t", pair, want)
		}
	}
}
