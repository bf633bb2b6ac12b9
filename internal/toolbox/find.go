package toolbox

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hearth/internal/passage"
	"hearth/tools"
)

const finderName = "find_tools"

type findArgs struct {
	Query string `json:"query"`
}

// finder returns find_tools, which describes on demand the tools that the standing prompt leaves out.
func finder(all []tools.Tool) tools.Tool {
	const most, topicBytes = 4, 160
	findable := func() (found []tools.Tool, topics []string) {
		for _, tool := range all {
			if tool.Topic() != "" && tool.Doc() != "" {
				if found = append(found, tool); !slices.Contains(topics, tool.Topic()) {
					topics = append(topics, tool.Topic())
				}
			}
		}
		return found, topics
	}
	find := func(query string) (result tools.Result) {
		found, topics := findable()
		var docs []string
		for _, tool := range found {
			docs = append(docs, strings.ReplaceAll(tool.Name(), "_", " ")+" "+tool.Topic()+" "+tool.Doc())
		}
		ranked := passage.Rank(docs, query)
		if len(ranked) == 0 {
			return tools.Result{Text: "No tool matches. Ask in English for one of: " + strings.Join(topics, ", ") + "."}
		}
		var best []tools.Tool
		for _, i := range ranked[:min(len(ranked), most)] {
			best = append(best, found[i])
		}
		result.Text, result.Tools = Introduce(best)
		return result
	}
	return tools.New(finderName, "Get more tools, by topic.", func(_ context.Context, args findArgs) (tools.Action, error) {
		return tools.Action{Summary: "Look for more tools", Run: func(context.Context, int) (tools.Result, error) { return find(args.Query), nil }}, nil
	}).WithDoc(func() string {
		_, topics := findable()
		return "Get more tools: " + strings.TrimRight(passage.Split(strings.Join(topics, ", "), topicBytes)[0], ", ") + "."
	})
}

// Introduce returns what tells a model of tools that the standing prompt leaves out, and their names.
func Introduce(found []tools.Tool) (text string, names []string) {
	text = "You can now call:"
	for _, tool := range found {
		text, names = text+fmt.Sprintf("\n%s: %s Arguments: %.2000s", tool.Name(), tool.Doc(), tool.Schema()), append(names, tool.Name())
	}
	return text, names
}

// With returns the tools of New and those of more whose names are free, all of which find_tools finds.
func With(box, more []tools.Tool) []tools.Tool {
	all := slices.DeleteFunc(slices.Clone(box), func(t tools.Tool) bool { return t.Name() == finderName })
	for _, tool := range more {
		if tool.Name() != finderName && !slices.ContainsFunc(all, func(t tools.Tool) bool { return t.Name() == tool.Name() }) {
			all = append(all, tool)
		}
	}
	return append(all, finder(all))
}
