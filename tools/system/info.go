package system

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"

	"hearth/internal/workspace"
	"hearth/tools"
)

const shown = 15 // lines of a list

type infoArgs struct {
	About string `json:"about"`
	Path  string `json:"path,omitempty" jsonschema:"the folder, for large_files"`
}

func (p pack) info(_ context.Context, args infoArgs) (tools.Action, error) {
	action, look := tools.Action{Summary: "Look at the " + args.About}, processes
	switch folder := p.ws.Resolve(cmp.Or(args.Path, ".")); args.About {
	case "disks":
		look = p.disks
	case "large_files":
		action.Summary, action.Effects.Reads = "Find the largest files in "+string(folder), []workspace.Path{folder}
		look = func(ctx context.Context) (string, error) { return p.largest(ctx, folder) }
	}
	action.Run = func(ctx context.Context, _ int) (tools.Result, error) {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
		defer cancel()
		text, err := look(ctx)
		return tools.Result{Text: text, Labels: tools.FromFiles, Volatile: true}, err
	}
	return action, nil
}

// ranked is a line of a list, with the figure by which it is sorted.
type ranked struct {
	size uint64
	line string
}

func top(list []ranked, n int) (text string) {
	slices.SortStableFunc(list, func(a, b ranked) int { return cmp.Compare(b.size, a.size) })
	for _, r := range list[:min(len(list), n)] {
		text += "\n" + r.line
	}
	return text
}

// processes leaves out command lines, which often hold secrets.
func processes(ctx context.Context) (string, error) {
	memory, err := mem.VirtualMemoryWithContext(ctx)
	all, failure := process.ProcessesWithContext(ctx)
	if err := cmp.Or(err, failure); err != nil {
		return "", err
	}
	for _, p := range all {
		_, _ = p.PercentWithContext(ctx, 0) // the second reading gives the use since this one
	}
	time.Sleep(300 * time.Millisecond)
	var byMemory, byCPU []ranked
	for _, p := range all {
		name, _ := p.NameWithContext(ctx) // one that has ended fails below too
		busy, _ := p.PercentWithContext(ctx, 0)
		if held, err := p.MemoryInfoWithContext(ctx); err == nil {
			line := fmt.Sprintf("%s (pid %d): %s, %.0f%% CPU", name, p.Pid, humanize.Bytes(held.RSS), busy)
			byMemory, byCPU = append(byMemory, ranked{held.RSS, line}), append(byCPU, ranked{uint64(busy), line})
		}
	}
	return fmt.Sprintf("%d processes. Memory: %s free of %s.\nUsing most memory:%s\nUsing most CPU:%s",
		len(all), humanize.Bytes(memory.Available), humanize.Bytes(memory.Total), top(byMemory, shown), top(byCPU, shown/3)), nil
}

func (p pack) disks(ctx context.Context) (string, error) {
	partitions, _ := disk.PartitionsWithContext(ctx, false) // it also fails for a drive that is only empty
	places := []string{p.ws.Dir()}
	for _, partition := range partitions {
		if partition.Fstype != "squashfs" {
			places = append(places, partition.Mountpoint)
		}
	}
	var lines []string
	for _, place := range places {
		if use, err := disk.UsageWithContext(ctx, place); err == nil && use.Total > 0 {
			lines = append(lines, fmt.Sprintf("%s: %s free of %s", strings.Replace(place, p.ws.Dir(), "The workspace's disk", 1), humanize.Bytes(use.Free), humanize.Bytes(use.Total)))
		}
	}
	return strings.Join(lines, "\n"), ctx.Err()
}

func (p pack) largest(ctx context.Context, folder workspace.Path) (string, error) {
	var files []ranked
	var count, total uint64
	err := p.ws.WalkAll(ctx, folder, func(name string, entry fs.DirEntry) error {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			size := uint64(info.Size())
			files, count, total = append(files, ranked{size, name + ": " + humanize.Bytes(size)}), count+1, total+size
		}
		if len(files) > 100*shown {
			top(files, 0)
			files = files[:shown]
		}
		return ctx.Err()
	})
	return fmt.Sprintf("%d files take %s. The largest:%s", count, humanize.Bytes(total), top(files, shown)), err
}
