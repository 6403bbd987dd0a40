package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A row takes one measurement, and returns its lines of the table.
type row struct {
	name    string
	measure func(*run) ([]line, error)
}

func rows() []row {
	wide, many := shape{Topics: 1, Watchers: 1000, Rate: 50}, shape{Topics: 500, Watchers: 4, Rate: 20}
	return []row{
		{"wide", fanout(wide, false)},
		{"many", fanout(many, false)},
		{"wide-redis", fanout(wide, true)},
		{"many-redis", fanout(many, true)},
		{"memory", idleMemory},
		{"backlog", backlog},
		{"response", responseLatency},
		{"replicas", replicaCosts},
		{"log", longLog},
		{"lists", longLists},
		{"steps", stepCosts},
		{"comment", commentCost},
		{"compare", comparisonMemory},
		{"messages", messageCost},
		{"assets", assets},
		{"compression", compression},
		{"snapshot", snapshots},
	}
}

// A role is this program's part in a process that [run.spawn] started.
type role func(parent *link) error

func roles() map[string]role {
	return map[string]role{
		"audience":    playAudience,
		"broadcaster": playBroadcaster,
		"relay":       playRelay,
	}
}

func main() {
	log.SetFlags(0)
	var set settings
	flag.BoolVar(&set.quick, "quick", false, "one short round of each row, to see that it works")
	flag.StringVar(&set.binary, "binary", "", "the planroom `program` to measure")
	flag.StringVar(&set.profiles, "profiles", "", "a `folder` for CPU profiles of the fan-out servers")
	part := flag.String("role", "", "play one part in a row; for the benchmark's own use")
	flag.Parse()

	var err error
	if play, ok := roles()[*part]; ok {
		err = play(newLink(os.Stdin, os.Stdout))
	} else {
		err = measure(set, flag.Args())
	}
	if err != nil {
		log.Fatal(err)
	}
}

// measure prints the table for the named rows, or for all. A row that fails
// does not stop the others.
func measure(set settings, names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	var table []line
	var failures []error
	for _, row := range chosen {
		if ctx.Err() != nil {
			failures = append(failures, ctx.Err())
			break
		}
		began := time.Now()
		lines, err := within(&run{settings: set, ctx: ctx, dir: os.TempDir()}, row.measure)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", row.name, err))
			lines = []line{{measure: row.name, figure: "not measured", verdict: failed}}
		}
		log.Printf("%s took %s", row.name, time.Since(began).Round(time.Second))
		table = append(table, lines...)
	}
	printTable(os.Stdout, set.quick, table)
	return errors.Join(failures...)
}

func choose(names []string) ([]row, error) {
	var known []string
	for _, row := range rows() {
		known = append(known, row.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("no row is named %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(rows(), func(r row) bool { return len(names) > 0 && !slices.Contains(names, r.name) }), nil
}
