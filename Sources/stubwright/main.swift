ProgressLine.start(for: Array(CommandLine.arguments.dropFirst()))
Console.exit(run(Array(CommandLine.arguments.dropFirst())))
