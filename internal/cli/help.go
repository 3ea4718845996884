package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/snesbench/snesbench/internal/spec"
)

const (
	// topicAnnotation puts a flag under a heading of the help. The rest come first.
	topicAnnotation = "topic"
	// settingAnnotation marks a flag that is a row of spec's table.
	settingAnnotation = "setting"
)

// groupFlagsInHelp replaces cobra's one block of flags by a block for each topic.
func groupFlagsInHelp(root *cobra.Command) {
	cobra.AddTemplateFunc("flagsByTopic", flagsByTopic)
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), ".LocalFlags.FlagUsages", "flagsByTopic .", 1))
}

func flagsByTopic(cmd *cobra.Command) string {
	var text strings.Builder
	cmd.Flags().SortFlags = false
	for _, topic := range slices.Concat([]spec.Topic{"", inspectTopic}, spec.Topics()) {
		group := pflag.NewFlagSet("", pflag.ContinueOnError)
		group.SortFlags = false
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if cmd.LocalFlags().Lookup(flag.Name) != nil && strings.Join(flag.Annotations[topicAnnotation], "") == string(topic) {
				group.AddFlag(flag)
			}
		})
		if topic != "" && group.HasAvailableFlags() {
			fmt.Fprintf(&text, "\n%s:\n", topic)
		}
		text.WriteString(group.FlagUsages())
	}
	return text.String()
}
