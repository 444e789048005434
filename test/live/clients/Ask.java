import java.sql.DriverManager;

/** Asks a question in a read-only transaction, often enough for the driver to prepare it on the server. */
class Ask {
  public static void main(String[] arguments) throws Exception {
    try (var connection = DriverManager.getConnection(arguments[0])) {
      connection.setAutoCommit(false);
      connection.setReadOnly(true);
      try (var statement = connection.prepareStatement("SELECT * FROM ask(?, ?)")) {
        for (int i = 0; i < 7; i++) {
          statement.setString(1, arguments[1]);
          statement.setString(2, null);
          try (var answer = statement.executeQuery()) {
            answer.next();
            System.out.println(answer.getBigDecimal("value") + " " + answer.getString("rows"));
          }
        }
      }
    }
  }
}
