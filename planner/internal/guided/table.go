package guided

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/internal/request"
	"hearth/tools"
)

var tables = []string{".csv", ".tsv", ".xlsx"}

type queryArgs struct {
	Path string   `json:"path"`
	SQL  string   `json:"sql"`
	With []string `json:"with,omitempty"`
	Save string   `json:"save,omitempty"`
}

// query has the model write SQL, and code show or save what it gives. The model never copies a number of it.
func (j *job) query(ctx context.Context) (inference.Reply, error) {
	files := j.subjects()
	args := queryArgs{Path: files[0], With: files[1:], SQL: "SELECT * FROM t LIMIT 0"}
	result, err := j.call(ctx, "query_table", args)
	if err != nil {
		return inference.Reply{}, err
	}
	data, ok := flatten(result.Display.Text, len(files), j.words)
	if !ok {
		return inference.Reply{}, cannot(prompts.Fill("no_join", files))
	}
	data = data.withPeriod(j.words)
	question, naming := j.words, j.words
	if last := len(j.earlier) - 1; last >= 0 && len(j.inputs) == 0 && slices.Equal(j.earlier[last].read, files) {
		if question = j.earlier[last].request + " " + j.words; request.Together.In(j.words) {
			naming = question
		}
	}
	values, err := j.values(ctx, args, data, naming)
	if err == nil {
		args.SQL, result, err = j.runSQL(ctx, args, data, values, question)
	}
	switch {
	case err != nil:
		return inference.Reply{}, err
	case all([]string{j.output}, ".csv", ".xlsx"):
		args.Save = j.output
		result, err = j.call(ctx, "query_table", args)
	case j.output != "":
		var lines []string
		for _, row := range result.Display.Table[1:] {
			lines = append(lines, strings.Join(row, ": "))
		}
		if strings.Contains(result.Display.Text, "more rows") {
			return inference.Reply{}, cannot(prompts.Fill("as_table", j.output))
		}
		return j.present(ctx, strings.Join(lines, "\n"))
	}
	if err != nil {
		return inference.Reply{}, err
	}
	return inference.Reply{Text: prompts.Fill("rows", result.Display)}, nil
}

// values returns, by column, the literals of the values that text names.
func (j *job) values(ctx context.Context, args queryArgs, data relation, text string) (map[string][]string, error) {
	values := map[string][]string{}
	if args.SQL = data.mentioned(text); args.SQL == "" {
		return values, nil
	}
	result, err := j.call(ctx, "query_table", args)
	if err != nil {
		return nil, err
	}
	rows := result.Display.Table[1:]
	whole := slices.ContainsFunc(rows, func(row []string) bool { return request.Holds(text, row[1]) })
	for _, row := range rows {
		first, _, _ := strings.Cut(row[1], " ")
		if request.Holds(text, row[1]) || request.Holds(text, row[1]+"s") || !whole && request.Holds(text, first) {
			values[row[0]] = append(values[row[0]], literal(row[1]))
		}
	}
	return values, nil
}

// runSQL runs what the model writes, and shows it an error or an empty result for another try.
func (j *job) runSQL(ctx context.Context, args queryArgs, data relation, values map[string][]string, question string) (sql string, result tools.Result, err error) {
	const opening = "```sql\nSELECT"
	var conditions []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		test := "IN"
		if request.Excluding.In(j.words) {
			test = "NOT IN"
		}
		conditions = append(conditions, fmt.Sprintf("%s %s (%s)", name, test, strings.Join(values[name], ", ")))
	}
	turns := []string{prompts.Fill("table", map[string]any{"Schema": data, "Request": question})}
	var first tools.Result
	for range tries {
		reply, err := j.ask(ctx, inference.Request{
			Messages: taught("sql", turns...), Prefill: opening, Grammar: data.grammar(strings.Join(conditions, " AND "), question), Stop: []string{"```"}, MaxTokens: 200,
		})
		if err != nil {
			return "", result, err
		}
		written := strings.TrimSpace(reply.Text)
		args.SQL = data.prelude() + "SELECT " + j.completed(written, data, values)
		if result, err = j.try(ctx, "query_table", args); err != nil || result.Fault == "" && !createTable.MatchString(result.Display.Text) { // which comes with no rows
			return args.SQL, result, err
		}
		if result.Text, _, _ = strings.Cut(result.Text, " The tables are:"); first.Text == "" {
			first = result
		}
		turns = append(turns, opening+" "+written+"\n```", prompts.Fill("again", result.Text))
	}
	return "", first, failed(first)
}

var (
	sum     = regexp.MustCompile(`SUM\(.+?\) AS`)
	measure = regexp.MustCompile(`\) AS [a-z_]+`)
)

// completed adds what a weak model leaves out: a row for each of several values, a group for a label beside a sum, and a share of the whole.
func (j *job) completed(query string, data relation, values map[string][]string) string {
	items, rest, ok := strings.Cut(query, " FROM data")
	if !ok || !measure.MatchString(items) {
		return query
	}
	if total := strings.TrimSuffix(sum.FindString(items), " AS"); total != "" && request.Share.In(j.words) {
		items += fmt.Sprintf(", ROUND(100.0 * %s / (SELECT %[1]s FROM data), 1) AS percent", total)
	}
	for _, c := range data.columns {
		shown := slices.Contains(strings.Split(items, ", "), c.name)
		if !shown && (len(values[c.name]) > 1 && !request.Excluding.In(j.words) || strings.Contains(rest+" ", " GROUP BY "+c.name+" ")) {
			items, shown = c.name+", "+items, true
		}
		if shown && !c.counts() && !strings.Contains(rest, " GROUP BY ") && !strings.Contains(items, "MAX(") && !strings.Contains(items, "MIN(") {
			filter, order, ordered := strings.Cut(rest, " ORDER BY ")
			if rest = filter + " GROUP BY " + c.name; ordered {
				rest += " ORDER BY " + order
			}
		}
	}
	return items + " FROM data" + rest
}
