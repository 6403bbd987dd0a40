package main

import (
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/prometheus/procfs"
)

// A line of the table. One with no target is for reference, and has no verdict.
type line struct {
	measure, target, figure string
	verdict                 verdict
}

type verdict string

const (
	met    verdict = "met"
	missed verdict = "**missed**"
	failed verdict = "**failed**"
)

func judge(ok bool) verdict {
	if ok {
		return met
	}
	return missed
}

// ratioLine compares a figure for a large subject with that for a small one.
func ratioLine[T int | time.Duration](measure string, most float64, large, small T, words func(T) string) line {
	ratio := float64(large) / float64(small)
	return line{
		measure: measure, target: fmt.Sprintf("at most %g ×", most),
		figure: fmt.Sprintf("%.2f × (%s against %s)", ratio, words(large), words(small)), verdict: judge(ratio <= most),
	}
}

func printTable(w io.Writer, quick bool, lines []line) {
	fmt.Fprintf(w, "%s, %d cores, %s.\n", processor(), runtime.NumCPU(), runtime.Version())
	if quick {
		fmt.Fprintln(w, "A quick run: one short round at reduced sizes. Do not quote it.")
	}
	fmt.Fprint(w, "\n| Measure | Target | Figure | Verdict |\n|---|---|---|---|\n")
	for _, l := range lines {
		fmt.Fprintf(w, "| %s | %s | %s | %s |\n", l.measure, l.target, l.figure, l.verdict)
	}
}

func processor() string {
	if fs, err := procfs.NewDefaultFS(); err == nil {
		if cpus, err := fs.CPUInfo(); err == nil && len(cpus) > 0 && cpus[0].ModelName != "" {
			return cpus[0].ModelName
		}
	}
	return runtime.GOARCH
}

func millis(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1e3) }
func micros(d time.Duration) string { return fmt.Sprintf("%.1f µs", d.Seconds()*1e6) }
func kilobytes(n int) string        { return fmt.Sprintf("%.1f KB", float64(n)/1e3) }
func megabytes(n int) string        { return fmt.Sprintf("%.0f MB", float64(n)/1e6) }
