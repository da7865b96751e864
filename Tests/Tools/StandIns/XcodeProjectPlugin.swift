// What the plugin uses of Xcode's module of this name, as tools version 6.0 has it. It is only for type-checking.
import Foundation
import PackagePlugin

public protocol XcodeBuildToolPlugin: Plugin {
    func createBuildCommands(context: XcodePluginContext, target: XcodeTarget) throws -> [Command]
}

public struct XcodePluginContext {
    public let xcodeProject: XcodeProject
    public let pluginWorkDirectoryURL: URL

    public func tool(named name: String) throws -> PluginContext.Tool {
        throw PluginContextError.toolNotFound(name: name)
    }
}

public struct XcodeProject {
    public let directoryURL: URL
}

public struct XcodeTarget {
    public let displayName: String
    public let inputFiles: FileList
}
