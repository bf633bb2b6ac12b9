package guided

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"hearth/inference"
	"hearth/internal/request"
	"hearth/internal/table"
)

var (
	amount = regexp.MustCompile(`\d+(?:[.,]\d+)*`)
	cents  = regexp.MustCompile(`[.,](\d\d?)$`)
)

// value reads an amount of money, in which only a mark before one or two last digits is a decimal one.
func value(text string) float64 {
	n, _ := strconv.ParseFloat(strings.NewReplacer(",", "", ".", "", "_", ".").Replace(cents.ReplaceAllString(text, "_$1")), 64) // it is digits
	return n
}

// weigh has the model name the amounts of each offer, with no other in sight. Code adds them up and picks.
func (j *job) weigh(ctx context.Context, offers []source) (inference.Reply, error) {
	var sums []string
	best, least, sign := "", 0.0, 1.0
	if request.Dearest.In(j.words) {
		sign = -1
	}
	for _, offer := range offers {
		var amounts []string
		for _, text := range amount.FindAllString(offer.Text, 100) {
			amounts = append(amounts, gbnf(text))
		}
		if len(amounts) == 0 {
			return inference.Reply{}, cannot(prompts.Fill("no_price", offer.Path))
		}
		reply, err := j.ask(ctx, inference.Request{
			Grammar:  prompts.Fill("addition", amounts),
			Messages: taught("offer", prompts.Fill("one_of_many", map[string]any{"Text": offer.Text, "Request": j.words})), Stop: []string{"\n"}, MaxTokens: 60,
		})
		if err != nil {
			return inference.Reply{}, err
		}
		name, terms, _ := strings.Cut(reply.Text, ":")
		parts, total := amount.FindAllString(terms, -1), 0.0
		if len(parts) == 0 || len(j.unfounded(terms, []source{offer})) > 0 {
			return inference.Reply{}, cannot(prompts.Fill("no_price", offer.Path))
		}
		for _, part := range parts {
			total += value(part)
		}
		sums = append(sums, fmt.Sprintf("%s: %s = %s", name, strings.Join(parts, " + "), table.FormatNumber(total)))
		if best == "" || sign*total < least {
			best, least = name+": "+table.FormatNumber(total), sign*total
		}
	}
	reply, err := j.present(ctx, best)
	reply.Text = prompts.Fill("weighed", map[string]any{"Best": reply.Text, "Sums": sums})
	return reply, err
}
