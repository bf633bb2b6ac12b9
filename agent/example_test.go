package agent_test

import (
	"context"
	"fmt"
	"log"

	"hearth/agent"
	"hearth/inference/scripted"
	"hearth/tools"
)

type item struct {
	Name string `json:"name" jsonschema:"what is on the shelf"`
}

// A script stands in for the model here. For a real one, give Server in place of Custom.
func Example() {
	ctx := context.Background()
	model := scripted.New(scripted.Call("stock", `{"name": "tea"}`), scripted.Say("There are 12."))

	shelves := map[string]int{"tea": 12}
	stock := agent.Func("stock", "Count an item in the shop.", func(_ context.Context, i item) (int, error) { return shelves[i.Name], nil })
	a, err := agent.New(ctx, agent.Config{Custom: model, Tools: []tools.Tool{stock}})
	if err != nil {
		log.Fatal(err)
	}
	defer a.Close()
	for e, err := range a.Run(ctx, "how much tea is left?") {
		switch {
		case err != nil:
			fmt.Println(err)
		case e.Type == "tool_result":
			fmt.Println(e.Tool, e.Output.Text)
		case e.Type == "result":
			fmt.Println(e.Status, e.Answer)
		}
	}
	// Output:
	// stock 12
	// done There are 12.
}

// Leaving the loop stops the turn, and the agent can take another.
func ExampleAgent_Run() {
	ctx := context.Background()
	a, err := agent.New(ctx, agent.Config{Custom: scripted.New(scripted.Hang("Once upon a time"), scripted.Say("Bye."))})
	if err != nil {
		log.Fatal(err)
	}
	defer a.Close()
	for _, prompt := range []string{"tell me a story", "goodbye"} {
		for e := range a.Run(ctx, prompt) {
			if e.Type == "delta" {
				fmt.Println(e.Text)
				break
			}
		}
	}
	// Output:
	// Once upon a time
	// Bye.
}
