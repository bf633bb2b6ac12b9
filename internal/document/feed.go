package document

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/mmcdole/gofeed"
)

// Feed lists the items of an RSS or Atom feed, if data is one.
func Feed(data []byte) (text string, ok bool) {
	if kind := gofeed.DetectFeedType(bytes.NewReader(data)); kind != gofeed.FeedTypeRSS && kind != gofeed.FeedTypeAtom {
		return "", false
	}
	feed, err := gofeed.NewParser().Parse(bytes.NewReader(data))
	if err != nil {
		return "", false
	}
	parts := []string{feed.Title}
	for _, item := range feed.Items {
		day := ""
		if at := cmp.Or(item.PublishedParsed, item.UpdatedParsed); at != nil {
			day = " (" + at.Format(time.DateOnly) + ")"
		}
		summary, _ := wholePage(cmp.Or(item.Description, item.Content)) // then the title serves
		parts = append(parts, fmt.Sprintf("%s%s\n%s\n%.300s", item.Title, day, item.Link, strings.Join(strings.Fields(summary), " ")))
	}
	return strings.Join(parts, "\n\n"), true
}
