import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Stands in for the internet, on loopback: GET gives one file, and the body of a POST is added to another. It prints
 * its URL and the first file's SHA-256.
 */
final class LocalServer {
    private LocalServer() {}

    public static void main(String[] args) throws IOException, NoSuchAlgorithmException {
        byte[] download = Files.readAllBytes(Path.of(args[0]));
        var received = Files.newOutputStream(Path.of(args[1]));
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().transferTo(received);
                byte[] reply = exchange.getRequestMethod().equals("GET") ? download : new byte[] {'\n'};
                exchange.sendResponseHeaders(200, reply.length);
                exchange.getResponseBody().write(reply);
            }
        });
        server.start();
        String digest = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(download));
        System.out.println("http://127.0.0.1:" + server.getAddress().getPort() + " " + digest);
    }
}
