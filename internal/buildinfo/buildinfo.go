// Package buildinfo says which build of nqueens is running.
package buildinfo

import (
	"runtime/debug"
	"strings"

	"golang.org/x/mod/module"
)

const (
	modulePath  = "github.com/nqueens/nqueens"
	development = "devel"
)

// The linker sets these for release archives.
var release, commit string

// Info identifies a build.
type Info struct {
	Release  string // "v1.2.0", or "devel" between releases
	Commit   string // "" where Go records none: go run, or go install of a tagged release
	Modified bool   // built from a tree with uncommitted changes
}

// Read describes the running program.
func Read() Info {
	info := Info{Release: development}
	if build, ok := debug.ReadBuildInfo(); ok {
		info = fromBuild(build)
	}
	if release != "" {
		info.Release = release
	}
	if commit != "" {
		info.Commit = commit
	}
	return info
}

func fromBuild(build *debug.BuildInfo) Info {
	if build.Main.Path != modulePath {
		// Used as a library: the version control settings are another program's.
		for _, dependency := range build.Deps {
			if dependency.Path == modulePath && dependency.Replace == nil {
				return fromVersion(dependency.Version)
			}
		}
		return Info{Release: development}
	}
	info := fromVersion(build.Main.Version)
	for _, setting := range build.Settings {
		switch setting.Key {
		case "vcs.revision":
			info.Commit = setting.Value
		case "vcs.modified":
			info.Modified = setting.Value == "true"
		}
	}
	return info
}

func fromVersion(version string) Info {
	version = strings.TrimSuffix(version, "+dirty")
	if revision, err := module.PseudoVersionRev(version); err == nil && module.IsPseudoVersion(version) {
		return Info{Release: development, Commit: revision}
	}
	if version == "" || version == "(devel)" {
		return Info{Release: development}
	}
	return Info{Release: version}
}

// String is the form stored with each subtotal, such as "v1.2.0+3f2a9c41d07b".
func (i Info) String() string {
	text := i.Release
	if i.Commit != "" {
		text += "+" + i.Commit[:min(len(i.Commit), 12)]
	}
	if i.Modified {
		text += "-modified"
	}
	return text
}

// String describes the running program in one word.
func String() string { return Read().String() }
