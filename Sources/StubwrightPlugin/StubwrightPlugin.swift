import Foundation
import PackagePlugin

/// Generates the files listed under `generate` in stubwright.yaml as part of a build.
@main
struct StubwrightPlugin: BuildToolPlugin {
    func createBuildCommands(context: PluginContext, target: any Target) throws -> [Command] {
        // `Target` itself has no URL before tools version 6.1.
        let folder: URL = (target as? SwiftSourceModuleTarget)?.directoryURL ?? context.package.directoryURL
        let outline = try ProjectOutline(target: folder, project: context.package.directoryURL)
        return try commands(for: outline, tool: context.tool(named: "stubwright"), into: context.pluginWorkDirectoryURL)
    }

    private func commands(for outline: ProjectOutline, tool: PluginContext.Tool, into folder: URL) throws -> [Command] {
        let configuration: String = outline.configuration.path
        return [
            .buildCommand(
                displayName: "Generating stubs from \(configuration)", executable: tool.url,
                arguments: ["generate", "--config", configuration, "--output-dir", folder.path],
                inputFiles: outline.inputs(buildingIn: folder),
                outputFiles: try outline.outputs().map { folder.appendingPathComponent($0.lastPathComponent) })
        ]
    }
}

#if canImport(XcodeProjectPlugin)
    import XcodeProjectPlugin

    extension StubwrightPlugin: XcodeBuildToolPlugin {
        func createBuildCommands(context: XcodePluginContext, target: XcodeTarget) throws -> [Command] {
            let outline = try ProjectOutline(
                xcodeTarget: target.displayName, files: target.inputFiles.map(\.url),
                project: context.xcodeProject.directoryURL)
            return try commands(
                for: outline, tool: context.tool(named: "stubwright"), into: context.pluginWorkDirectoryURL)
        }
    }
#endif
