// Package migrations holds the numbered SQL files that make the schema.
package migrations

import "embed"

// Files has the folders postgres and sqlite, whose migrations match number for number.
//
//go:embed postgres/*.sql sqlite/*.sql
var Files embed.FS
