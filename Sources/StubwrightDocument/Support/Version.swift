/// The version of Stubwright, which the tool and the libraries share.
package let toolVersion: String = "0.1.0"
