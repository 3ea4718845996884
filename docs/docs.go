// Package docs embeds the pages of the manual that travel with a dataset.
package docs

import _ "embed"

// Telemetry is telemetry.md, which defines every field of a run's files.
//
//go:embed telemetry.md
var Telemetry string
