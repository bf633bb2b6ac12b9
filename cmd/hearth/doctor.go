package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"runtime"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/spf13/cobra"

	"hearth/inference/catalog"
	"hearth/inference/engine"
	"hearth/internal/kernels"
	"hearth/internal/tell"
	"hearth/tools/code"
)

// finding is the state of one thing that Hearth needs, and the fix if it is wanting.
type finding struct{ subject, state, fix string }

func (f finding) unless(fine bool, fix string) finding {
	if !fine {
		f.fix = fix
	}
	return f
}

func doctorCommand(o *options) *cobra.Command {
	var port uint16
	cmd := o.command("doctor", "Check this computer, and say which models fit and where", cobra.NoArgs, func(cmd *cobra.Command, a *agent, _ []string) error {
		c, err := o.catalog()
		if err != nil {
			return err
		}
		machine, gpu := o.checkGPU(cmd.Context())
		level, memory := code.Level(a.parts.Workspace), freeMemory()
		findings := []finding{
			checkCPU(machine), gpu,
			finding{subject: "Memory", state: humanize.Bytes(memory) + " free"}.unless(memory > 3<<30, "Close other programs, or pass --ctx 4096."),
			checkDisk(o.models), checkPython(a),
			finding{subject: "Sandbox", state: level.String()}.unless(level.Confined(), "Code asks before it runs. Linux 5.13 or later, with Landlock on, confines it fully."),
			checkPort(port),
		}
		installed := false
		for _, entry := range c.List() {
			if !entry.Embedder {
				findings = append(findings, finding{subject: "Model " + entry.ID, state: modelState(entry) + "; " + o.place(machine, entry)})
				installed = installed || entry.Path != ""
			}
		}
		if !installed {
			findings = append(findings, finding{"Models", "none is installed", "Run `hearth models pull ID`; the first start also does."})
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, f := range findings {
			if fmt.Fprintf(table, "%s\t%s\n", f.subject, tell.Printable(f.state)); f.fix != "" {
				fmt.Fprintf(table, "\tFix: %s\n", f.fix)
			}
		}
		return table.Flush()
	})
	cmd.Flags().Uint16Var(&port, "port", 7860, "the `port` to check")
	return cmd
}

func checkCPU(machine engine.Machine) finding {
	name := runtime.GOARCH
	if all, err := cpu.Info(); err == nil && len(all) > 0 {
		name = all[0].ModelName
	}
	where, warning := machine.CPU()
	return finding{"CPU", name + strings.TrimPrefix(where, "CPU"), warning}
}

func (o *options) checkGPU(ctx context.Context) (engine.Machine, finding) {
	machine, err := engine.Survey(ctx, o.engine(catalog.Entry{}))
	f := finding{subject: "GPU", state: cmp.Or(machine.String(), "none in use")}
	switch cards := kernels.Cards(ctx); {
	case err != nil:
		f.fix = err.Error()
	case machine.String() != "":
	case len(cards) == 0:
		f.fix = "For an NVIDIA card, install its driver; for another make, run `hearth kernels --prebuilt vulkan`."
	case kernels.In(o.models).Installed() == "":
		f.state, f.fix = cards[0].Name+", with no kernels", "Run `hearth kernels`."
	default:
		f.state, f.fix = cards[0].Name+", which the kernels cannot use", "Update the driver, then run `hearth kernels`."
	}
	return machine, f
}

func checkDisk(dir string) finding {
	const fix = "Free 5 GB, or set HEARTH_MODELS to a folder on a disk that has them."
	_ = os.MkdirAll(dir, 0o755) // Usage tells of a failure
	usage, err := disk.Usage(dir)
	if err != nil {
		return finding{"Disk", dir + ": " + err.Error(), fix}
	}
	return finding{subject: "Disk", state: humanize.Bytes(usage.Free) + " free in " + dir}.unless(usage.Free > 5e9, fix)
}

func checkPython(a *agent) finding {
	for _, tool := range a.parts.Tools {
		if tool.Name() != "python_exec" {
			continue
		}
		if _, libraries, ok := strings.Cut(tool.Doc(), "Libraries: "); ok {
			libraries, _, _ = strings.Cut(libraries, ".")
			return finding{subject: "Python", state: "found; libraries: " + libraries}
		}
	}
	return finding{"Python", "not found, so Hearth cannot run scripts", "Install Python 3, and put it on the PATH."}
}

func checkPort(port uint16) finding {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return finding{"Port", fmt.Sprintf("%d is taken", port), "Close the program that has it, perhaps Hearth itself, or pass --port."}
	}
	listener.Close()
	return finding{subject: "Port", state: fmt.Sprintf("%d is free", port)}
}
