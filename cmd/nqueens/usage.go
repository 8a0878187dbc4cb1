package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// What arguments are, for messages.
const (
	someCells   = "the queens' cells, such as e4 d6"
	someExports = "one or more export files"
	aRun        = "the ID or name of a run"
	aBoardSize  = "the size of the board"
	aHost       = "a host as nqueens workers or nqueens status names it"
)

// misuse is a usage error that points to the command's help.
func misuse(cmd *cobra.Command, format string, args ...any) error {
	return usageErrorf("%s; see %s --help", fmt.Sprintf(format, args...), cmd.CommandPath())
}

// noArguments does not repeat a stray argument, which may be a URL with a password.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return misuse(cmd, "%s takes no arguments, only flags", cmd.Name())
	}
	return nil
}

func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch len(args) {
		case 0:
			return misuse(cmd, "%s needs %s", cmd.Name(), what)
		case 1:
			return nil
		}
		return misuse(cmd, "%s takes one argument, %s, but got %d (a value with spaces needs quotes)", cmd.Name(), what, len(args))
	}
}

func someArguments(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return misuse(cmd, "%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}

// onlySubcommands refuses any word that cobra did not take for a subcommand.
func onlySubcommands(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if strings.Contains(args[0], "://") {
		return misuse(cmd, "a URL goes after --db or --redis")
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return usageErrorf("unknown command %q; did you mean %s?", args[0], strings.Join(near, " or "))
	}
	return misuse(cmd, "unknown command %q", args[0])
}

// prepareUsage gives every command the same answers to a mistake on the command line.
func prepareUsage(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.SetFlagErrorFunc(explainFlagError)
	eachCommand(root, func(cmd *cobra.Command) {
		if cmd.Name() == "help" {
			cmd.Args = func(_ *cobra.Command, topic []string) error {
				if found, rest, err := root.Find(topic); err == nil && found.HasSubCommands() {
					return onlySubcommands(found, rest)
				}
				return nil
			}
		}
		if cmd.HasSubCommands() {
			cmd.Args = onlySubcommands
		}
		if !cmd.Runnable() {
			// Otherwise cobra answers an unknown subcommand with help and success.
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
		cmd.Flags().VisitAll(readNumbersInDecimal)
		cmd.PersistentFlags().VisitAll(readNumbersInDecimal)
	})
}

func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		eachCommand(sub, visit)
	}
}

func explainFlagError(cmd *cobra.Command, err error) error {
	// A mistyped command's flags are unknown too.
	if words := cmd.Flags().Args(); cmd.HasSubCommands() && len(words) > 0 {
		return onlySubcommands(cmd, words)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		reason := invalid.Unwrap().Error()
		switch invalid.GetFlag().Value.Type() {
		case "bool":
			reason = "it takes no value"
		case "duration":
			reason = "write a time with its unit, such as 5s or 200ms, and days as hours, such as 48h"
		}
		return usageErrorf("--%s cannot be %q: %s", invalid.GetFlag().Name, invalid.GetValue(), reason)
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		// What follows = may be a password.
		switch name, _, _ := strings.Cut(unknown.GetSpecifiedShortnames(), "="); {
		case name == "":
		case unicode.IsDigit(rune(name[0])):
			return misuse(cmd, "%s takes no negative number such as -%s", cmd.Name(), name)
		case cmd.Flag(name) != nil:
			return usageErrorf("-%s needs two dashes: --%[1]s", name)
		default:
			return misuse(cmd, "unknown flag: -%s", name)
		}
	}
	return misuse(cmd, "%v", err)
}

// numberFlag reads a number as people mean it. Left alone, pflag takes 010 for 8, and refuses 08 and 1e6.
type numberFlag struct {
	pflag.Value
	whole bool
}

func readNumbersInDecimal(flag *pflag.Flag) {
	switch kind := flag.Value.Type(); kind {
	case "int", "int64", "float64":
		flag.Value = numberFlag{flag.Value, kind != "float64"}
	}
}

func (f numberFlag) Set(text string) error {
	if f.whole {
		n, err := parseWhole(text)
		if err != nil {
			return err
		}
		text = strconv.FormatInt(n, 10)
	}
	if f.Value.Set(strings.TrimSpace(text)) != nil {
		return errors.New("write a plain number, such as 2 or 0.05")
	}
	return nil
}

func parseWhole(text string) (int64, error) {
	const largest = 1e15 // well within what a float64 holds exactly
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case math.Abs(x) > largest:
		return 0, errors.New("it is too large")
	case err != nil || x != math.Trunc(x):
		return 0, errors.New("write a whole number in plain digits")
	}
	return int64(x), nil
}

// expandHome does what a shell leaves undone in --db=~/x, @~/x or a quoted variable.
func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(strings.TrimSpace(path), "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}
